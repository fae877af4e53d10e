import { relative } from 'node:path';
import type { HarnessStatus } from '../../connectors/report';
import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { openProblems } from '../../core/problems';
import { projectOf } from '../../core/project';
import { age, oneLine, plural } from '../../core/text/text';
import { thisHub } from '../thisHub';
import { cachedStatuses } from './statusCache';

export async function status({ json }: { json?: boolean }): Promise<void> {
  const machine = thisMachine();
  const { running, trouble } = await thisHub().health();
  const { root } = projectOf(process.cwd());
  const { harnesses, inProject, hookless } = await cachedStatuses(machine, root);
  const problems = [...(trouble ? [{ subject: 'hub', message: trouble }] : []), ...openProblems(hubPaths(machine))];
  if (json) {
    const hub = { running: running !== undefined, pid: null, host: null, ...running };
    console.log(JSON.stringify({ hub, harnesses, project: { root, harnesses: inProject }, problems }));
    return;
  }
  const absence = trouble ? 'not answering' : 'not running; it starts when needed';
  console.log(`Hub: ${running ? `running (${running.host}, pid ${running.pid})` : absence}`);
  for (const harness of harnesses.filter(({ state }) => state !== 'absent')) {
    console.log(`${harness.name} (${harness.id}): ${standingOf(harness, !hookless.includes(harness.id))}`);
    for (const trouble of troublesOf(harness)) console.log(`  ${oneLine(trouble)}`);
  }
  const absent = harnesses.flatMap(({ id, state }) => (state === 'absent' ? id : []));
  if (absent.length > 0) console.log(`Not detected: ${absent.join(', ')}`);
  if (inProject.length > 0) console.log(`In ${oneLine(root)}:`);
  for (const { name, local, entries, error } of inProject) {
    const files = [...new Set(entries.map(({ file }) => relative(root, file)))].join(', ');
    const what = entries[0]?.kind === 'hook' ? plural(entries.length, 'hook') : 'a plugin';
    console.log(`  ${name}: ${oneLine(error?.message ?? `${what} in ${files}${local ? ', kept out of git' : ''}`)}`);
  }
  for (const { message } of problems) console.log(`Problem: ${oneLine(message)}`);
}

/** What keeps a harness from working, each with its remedy. */
export function troublesOf({ id, error, drift, pendingTrust, switchedOff }: HarnessStatus): string[] {
  const repair = drift.length > 0 ? `${drift.join(' ')} Repair with \`harness-hub connect ${id}\`.` : undefined;
  return [error?.message, repair, switchedOff, pendingTrust].flatMap((trouble) => trouble ?? []);
}

export function standingOf(harness: HarnessStatus, hasHooks: boolean): string {
  const { id, state, lastEvent, updateAvailable } = harness;
  if (state === 'detected') return `detected, not connected; connect with \`harness-hub connect ${id}\``;
  if (state !== 'connected') return state;
  const unseen = hasHooks ? 'no hook has fired yet' : 'through MCP only';
  const seen = lastEvent ? `a hook last fired ${age(lastEvent)}` : unseen;
  return `connected, ${seen}${updateAvailable ? `; update with \`harness-hub connect ${id}\`` : ''}`;
}
