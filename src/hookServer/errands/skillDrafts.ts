import { readFileSync } from 'node:fs';
import type { Connectors } from '../../connectors/connectors';
import type { Plan } from '../../connectors/report';
import { messageOf } from '../../core/errors';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { projectOf } from '../../core/project';
import { Drafts } from '../../memory/experience/drafts';
import { polishedFrom, polishTask } from '../../memory/experience/polish';
import { portable } from '../../memory/experience/portable';
import { LONGEST_OUTPUT } from '../../relay/workers/worker';
import type { UserCaller } from '../api';
import { spawnWorker } from './spawnWorker';

export interface Polished {
  readonly file: string;
  readonly before: string;
  readonly after: string;
}

/** Has a harness rework a draft as an ordinary worker. The draft itself stays as it is. */
export async function polishDraft(
  machine: Machine,
  runtimeFolder: string,
  { caller, harness, name }: { caller: UserCaller; harness: string; name: string },
): Promise<Polished> {
  const { file } = new Drafts(hubPaths(machine)).named(name);
  const before = readFileSync(file, 'utf8');
  const spawned = await spawnWorker(machine, runtimeFolder, {
    caller,
    harness,
    task: polishTask(before, LONGEST_OUTPUT),
  });
  const result = await spawned.result();
  if (result?.ending !== 'done')
    throw new Error(`${spawned.worker.name} did not finish. ${result?.cause ?? ''}`.trim());
  try {
    return {
      file,
      before,
      after: polishedFrom(result.output, before, portable(machine.home, [projectOf(caller.folder).root])),
    };
  } catch (cause) {
    throw new Error(`The answer of ${spawned.worker.name} cannot be used. ${messageOf(cause)}`, { cause });
  }
}

/** Makes a draft a skill of the user's own, in every harness on this machine. */
export function installDraft(machine: Machine, connectors: Connectors, name: string): Plan & { name: string } {
  const drafts = new Drafts(hubPaths(machine));
  const draft = drafts.settle(name);
  const namesake = connectors.userSkills().find((skill) => skill.name === draft.name);
  if (namesake)
    throw new Error(`You have a skill named ${draft.name} in ${namesake.folder}. Give the draft another name.`);
  return drafts.install(draft, (folder) => {
    const plan = connectors.shareSkill(folder);
    if (plan.changes.length === 0)
      throw new Error(`No harness on this machine can take it. ${plan.notes.join(' ')}`.trim());
    return { ...plan, name: draft.name };
  });
}
