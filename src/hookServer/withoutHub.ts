import type { Machine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { projectOf } from '../core/project';
import { isOpenTo } from '../core/settings';
import { SettingsFile } from '../core/settingsFile';
import { MemoryFolder, SHOWN_FOLDER } from '../memory/browse/folder';
import { requestOf } from '../memory/browse/request';
import { recordOf } from '../memory/capture';
import { spool } from '../memory/spool';
import { Copies } from './copies';
import { readSettledHook } from './hookRequest';
import type { Request } from './wire';

const NO_BROWSING = `${SHOWN_FOLDER} cannot be used now, because Harness Hub is not answering. Nothing was run.`;

/** Answers a hook in its own process when no hub will: keeps the record for later, and recalls nothing. */
export async function answerWithoutHub(machine: Machine, request: Request): Promise<string> {
  const { source, events, env, reply } = await readSettledHook(request);
  const copies = new Copies(machine);
  for (const event of events) {
    if (env.HARNESS_HUB_PROBE === '1' || !copies.counts(source, event)) continue;
    if ('tool' in event && requestOf(event.tool, event.cwd, new MemoryFolder(machine))) {
      if (event.kind === 'before-tool') return reply({ deny: NO_BROWSING });
      continue;
    }
    const project = projectOf(event.cwd);
    const { memory } = new SettingsFile(machine).inForce(event.cwd, project, env.HARNESS_HUB_DISABLE);
    const record = memory.capture && isOpenTo(memory, event.harness) ? recordOf(event, project) : undefined;
    if (record) spool(hubPaths(machine), project, record);
  }
  return reply({});
}
