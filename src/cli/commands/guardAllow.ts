import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { projectOf } from '../../core/project';
import { SettingsFile } from '../../core/settings/settingsFile';
import { oneLine } from '../../core/text/text';
import { ONE_CALL_WITHIN_MS, Passes } from '../../guard/passes';
import { shellsOf } from '../../hookServer/calls/callers';
import { createJudge } from '../../hookServer/hooks/createJudge';
import { thisCaller } from '../thisHub';

export function allow(rules: readonly string[], lengthMs: number | undefined): void {
  // Some harnesses give their agent's commands a terminal too.
  if (!process.stdin.isTTY || !process.stdout.isTTY || shellsOf(thisCaller()).length > 0)
    throw new Error('Only a person can let a rule pass. Run this yourself, in a terminal outside the assistant.');

  const machine = thisMachine();
  const project = projectOf(process.cwd());
  const known = createJudge(machine).ruleIds(project, new SettingsFile(machine).inForce(process.cwd(), project).guard);
  const unknown = rules.find((rule) => !known.includes(rule));
  if (unknown !== undefined)
    throw new Error(oneLine(`There is no rule "${unknown}". The rules are ${known.join(', ')}.`));

  for (const rule of rules) new Passes(hubPaths(machine)).give(project, rule, lengthMs);
  const end = new Date(Date.now() + (lengthMs ?? ONE_CALL_WITHIN_MS)).toLocaleTimeString();
  const what =
    lengthMs === undefined
      ? `the next call that ${rules.join(' or ')} would stop passes, if it comes by`
      : `${rules.join(' and ')} will stop nothing until`;
  console.log(oneLine(`In ${project.root}, ${what} ${end}.`));
}
