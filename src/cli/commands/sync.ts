import { Connectors } from '../../connectors/connectors';
import type { InstructionStatus, Plan } from '../../connectors/report';
import { thisMachine } from '../../core/machine';
import { projectOf } from '../../core/project';
import { oneLine } from '../../core/text/text';
import { type ChangeOptions, planAsData, printPlan } from './plans';

interface SyncOptions extends ChangeOptions {
  readonly force?: boolean;
  readonly stop?: boolean;
}

const STATES: Record<InstructionStatus['state'], string> = {
  native: 'sees AGENTS.md without a copy',
  synced: 'has a current copy',
  stale: 'is not in sync',
  drifted: 'has a copy that was edited',
};

export function sync(options: SyncOptions): void {
  const connectors = new Connectors(thisMachine());
  const { root } = projectOf(process.cwd());
  const plan = run(connectors, root, options);
  const instructions = connectors.instructions(root);

  if (options.json) {
    console.log(JSON.stringify({ dryRun: options.dryRun ?? false, root, instructions, ...planAsData(plan) }));
  } else {
    const changed = options.dryRun ? 'this would change' : 'done';
    printPlan(`${oneLine(root)}: ${plan.changes.length > 0 ? changed : 'nothing to change'}`, plan, options);
    if (!options.stop) for (const { harness, state } of instructions) console.log(`  ${harness} ${STATES[state]}.`);
  }
  if (!options.stop && !options.force && instructions.some(({ state }) => state === 'drifted')) {
    console.error('harness-hub: A copy of AGENTS.md has drifted: it was edited. `sync --force` overwrites it.');
    process.exitCode = 1;
  }
}

function run(connectors: Connectors, root: string, { dryRun, force, stop }: SyncOptions): Plan {
  if (stop) return dryRun ? connectors.planStopSync(root) : connectors.stopSync(root);
  return dryRun
    ? connectors.planSync(root, { overwriteDrift: force })
    : connectors.sync(root, { overwriteDrift: force });
}
