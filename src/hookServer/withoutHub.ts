import type { Machine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { projectOf } from '../core/project';
import { SettingsFile } from '../core/settingsFile';
import { recordOf } from '../memory/capture';
import { spool } from '../memory/spool';
import { readHook } from './hookRequest';
import type { Request } from './wire';

/** Answers a hook in its own process when no hub will: keeps the record for later, and recalls nothing. */
export function answerWithoutHub(machine: Machine, request: Request): string {
  const { event, env, reply } = readHook(request);
  if (event && env.HARNESS_HUB_PROBE !== '1') {
    const project = projectOf(event.cwd);
    const settings = new SettingsFile(machine).inForce(event.cwd, project, env.HARNESS_HUB_DISABLE);
    const record = settings.memory.enabled ? recordOf(event, project) : undefined;
    if (record) spool(hubPaths(machine), project, record);
  }
  return reply({});
}
