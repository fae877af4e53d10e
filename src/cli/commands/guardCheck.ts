import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { openProblems } from '../../core/problems';
import { projectOf } from '../../core/project';
import { SettingsFile } from '../../core/settings/settingsFile';
import { oneLine } from '../../core/text/text';
import { createJudge } from '../../hookServer/hooks/createJudge';

interface Options {
  readonly json?: boolean;
  readonly powershell?: boolean;
}

const PATIENCE_MS = 10_000;

/** Judges in this process, so it needs no hub. */
export async function check(command: string, { json, powershell }: Options): Promise<void> {
  const [machine, cwd] = [thisMachine(), process.cwd()];
  const project = projectOf(cwd);
  const { guard } = new SettingsFile(machine).inForce(cwd, project, machine.env.HARNESS_HUB_DISABLE);
  const tool = { kind: 'shell', name: 'shell', input: {}, command, isPowerShell: powershell } as const;
  const call = { tool, cwd, project, env: machine.env };
  const findings = guard.enabled ? await createJudge(machine).findingsOn(call, guard, Date.now() + PATIENCE_MS) : [];
  const verdict = findings[0]?.verdict ?? 'none';
  const lines = findings.map((each) => `${each.verdict}, by ${each.rule}: ${each.reason}\n  ${each.saferWay}`.trim());
  const passing = guard.enabled ? 'none: no rule stops this.' : 'none: the guard is off here.';
  console.log(json ? JSON.stringify({ verdict, findings }) : lines.join('\n') || passing);
  warnOfPolicyProblems();
}

export function listRules({ json }: Options): void {
  const [machine, cwd] = [thisMachine(), process.cwd()];
  const project = projectOf(cwd);
  const rules = createJudge(machine).rulesIn(project, new SettingsFile(machine).inForce(cwd, project).guard);
  const lines = rules.map(
    ({ id, verdict, reason }) => `${verdict.padEnd(5)}${id.padEnd(21)} ${reason.replace('{}', '…')}`,
  );
  console.log(json ? JSON.stringify(rules) : lines.join('\n'));
  warnOfPolicyProblems();
}

function warnOfPolicyProblems(): void {
  for (const { file, message } of openProblems(hubPaths(thisMachine())))
    if (file?.endsWith('.jsonc')) console.error(oneLine(message));
}
