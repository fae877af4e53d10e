import { randomUUID } from 'node:crypto';
import type { HubEvent, Outcome } from '../../core/events';
import { openLog } from '../../core/log';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { projectOf } from '../../core/project';
import { isCapturedFrom } from '../../core/settings/settings';
import { SettingsFile } from '../../core/settings/settingsFile';
import { Guard } from '../../guard/guard';
import { MemoryFolder, SHOWN_FOLDER } from '../../memory/browse/folder';
import { requestOf } from '../../memory/browse/request';
import { recordOf } from '../../memory/capture';
import { spool } from '../../memory/spool';
import type { UnhookedCall } from '../api';
import type { Request } from '../socket/wire';
import { noteUnheard } from '../unheard';
import { Copies } from './copies';
import { createJudge } from './createJudge';
import { type Hook, readHook, readSettledHook, unheardOf } from './hook';
import { ownPatience } from './patience';
import { caseOf, UNHOOKED_PATIENCE_MS } from './unhookedCall';

const NO_BROWSING = `${SHOWN_FOLDER} cannot be used now, because Harness Hub is not answering. Nothing was run.`;

/** Answers a hook in its own process when no hub will: guards as ever, keeps the record for later, and recalls nothing. */
export async function answerWithoutHub(machine: Machine, request: Request): Promise<string> {
  const hook = await readSettledHook(request);
  if (hook.env.HARNESS_HUB_PROBE === '1') return hook.reply({});
  noteUnheardHook(machine, hook);
  let outcome: Outcome = {};
  for (const event of hook.events) outcome = await handle(machine, event, hook);
  return hook.reply(outcome);
}

export function noteLostReply(machine: Machine, request: Request): void {
  noteUnheardHook(machine, readHook(request));
}

/** A hub may have marked mail and recalled text as given to this hook. */
function noteUnheardHook(machine: Machine, hook: Hook): void {
  const event = hook.events.at(-1);
  if (event && new Copies(machine).standingOf(hook.source, event) === 'counts')
    noteUnheard(hubPaths(machine), unheardOf(event, hook));
}

/** Answers the hub's `guardCall` in the same way. */
export function guardWithoutHub(machine: Machine, call: UnhookedCall): Promise<Pick<Outcome, 'deny'>> {
  const patience = ownPatience(Date.now() + UNHOOKED_PATIENCE_MS);
  return ownGuard(machine).decide(caseOf(call, randomUUID(), new SettingsFile(machine), patience));
}

async function handle(machine: Machine, event: HubEvent, { source, env, deadline }: Hook): Promise<Outcome> {
  const standing = new Copies(machine).standingOf(source, event);
  if (standing === 'unwanted') return {};
  const project = projectOf(event.cwd);
  const { memory, guard } = new SettingsFile(machine).forEvent(event, project, env.HARNESS_HUB_DISABLE);
  const isBrowsing = 'tool' in event && requestOf(event.tool, event.cwd, new MemoryFolder(machine)) !== undefined;
  if (event.kind === 'before-tool') {
    if (isBrowsing) return { deny: NO_BROWSING };
    return ownGuard(machine).decide({ event, project, env, settings: guard, patience: ownPatience(deadline) });
  }
  const isCaptured = standing === 'counts' && !isBrowsing && isCapturedFrom(memory, event.harness);
  const record = isCaptured ? recordOf(event, project) : undefined;
  if (record) spool(hubPaths(machine), project, record);
  return {};
}

function ownGuard(machine: Machine): Guard {
  const paths = hubPaths(machine);
  return new Guard(paths, createJudge(machine), openLog(paths, 'guard'));
}
