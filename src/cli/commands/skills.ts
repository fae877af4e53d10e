import { basename, resolve } from 'node:path';
import { Connectors } from '../../connectors/connectors';
import { thisMachine } from '../../core/machine';
import { oneLine } from '../../core/text/text';
import { type ChangeOptions, planAsData, printPlan } from './plans';

export function listSkills({ json }: { json?: boolean }): void {
  const skills = new Connectors(thisMachine()).userSkills();
  if (json) {
    console.log(JSON.stringify({ skills }));
    return;
  }
  if (skills.length === 0) console.log('No harness has a skill of yours.');
  for (const { name, folder, harnesses, shared } of skills) {
    console.log(oneLine(`${name}: ${shared ? 'every harness' : harnesses.join(', ')} [${folder}]`));
  }
}

export function shareSkill(path: string, options: ChangeOptions): void {
  const { dryRun = false, json } = options;
  const connectors = new Connectors(thisMachine());
  const folder = resolve(path);
  const plan = dryRun ? connectors.planShareSkill(folder) : connectors.shareSkill(folder);
  const changed = dryRun ? 'sharing would change' : 'shared';
  if (json) console.log(JSON.stringify({ dryRun, ...planAsData(plan) }));
  else
    printPlan(`${oneLine(basename(folder))}: ${plan.changes.length > 0 ? changed : 'nothing to add'}`, plan, options);
}
