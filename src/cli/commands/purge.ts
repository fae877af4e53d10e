import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { Connectors } from '../../connectors/connectors';
import { PLUGIN_LAUNCHER } from '../../connectors/launchers/pluginLoader';
import { messageOf } from '../../core/errors';
import { type Machine, thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { isInside } from '../../core/project';
import { installedRuntime } from '../../core/runtime';
import { oneLine, plural } from '../../core/text/text';
import { shellsOf } from '../../hookServer/calls/callers';
import { runningListeners } from '../../mcp/http/running';
import { WorkerBook } from '../../relay/workers/workerBook';
import { installedCommandLink, removeCommandLink } from '../../shims/commandLink';
import { hubFiles, removeHubFiles } from '../../shims/hubFolder';
import { thisCaller, thisHub } from '../thisHub';
import { type ChangeOptions, planAsData, printPlan } from './plans';

const MOST_NAMED = 10;

/** Takes away everything that the product made. If a file cannot be given back, nothing is changed. */
export async function purge(options: ChangeOptions & { yes?: boolean }): Promise<void> {
  const machine = thisMachine();
  const connectors = new Connectors(machine);
  let plan = orKeepData(() => connectors.planUninstallEverything());
  const notes = await notesOn(machine);
  const removed = [installedCommandLink(machine) ?? [], hubFiles(machine).ours].flat();
  const isEmpty = removed.length + plan.changes.length === 0;

  if (!options.dryRun && !isEmpty) {
    await getConsent(machine, options.yes);
    plan = orKeepData(() => connectors.uninstallEverything());
    await endProcesses(machine);
    removeCommandLink(machine);
    removeHubFiles(machine);
  }

  const whole = { changes: plan.changes, notes: [...plan.notes, ...notes] };
  if (options.json) console.log(JSON.stringify({ dryRun: options.dryRun ?? false, ...planAsData(whole), removed }));
  else if (isEmpty) printPlan('There is nothing to remove.', whole, options);
  else {
    printPlan(options.dryRun ? 'Purging would change:' : 'Purged:', { changes: plan.changes, notes: [] }, options);
    for (const path of removed) console.log(`  ${options.dryRun ? 'would remove' : 'removed'} ${oneLine(path)}`);
    for (const note of whole.notes) console.log(`  Note: ${oneLine(note)}`);
  }
}

/** The manifest and the backups are what a later try needs to give the files back. */
function orKeepData<T>(disconnect: () => T): T {
  try {
    return disconnect();
  } catch (cause) {
    throw new Error(`Nothing was purged. Mend this and try again: ${oneLine(messageOf(cause))}`, { cause });
  }
}

async function getConsent(machine: Machine, isGiven: boolean | undefined): Promise<void> {
  if (shellsOf(thisCaller()).length > 0)
    throw new Error('Only a person can purge. Run this yourself, in a terminal outside the assistant.');
  if (isGiven || !process.stdin.isTTY) return;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.setPrompt(
    `This deletes all memory, settings and skills in ${hubPaths(machine).root} for good. Go on? [y/N] `,
  );
  terminal.prompt();
  const { value = '' } = await terminal[Symbol.asyncIterator]().next();
  terminal.close();
  if (!/^y(?:es)?$/i.test(value.trim())) throw new Error('Nothing was purged.');
}

async function endProcesses(machine: Machine): Promise<void> {
  const [paths, hub] = [hubPaths(machine), thisHub()];
  const { running } = new WorkerBook(paths);
  await Promise.all(running.map(({ worker }) => hub.call('cancelWorker', { caller: thisCaller(), name: worker.id })));
  // Sessions that are still open keep their hooks, which would start another hub.
  for (const name of ['hook', 'hook.cmd', PLUGIN_LAUNCHER]) {
    const launcher = join(paths.bin, name);
    if (hubFiles(machine).ours.some((path) => isInside(path, launcher))) rmSync(launcher, { force: true });
  }
  await hub.stop();
}

/** What stays, and what would bring the hub's folder back. */
async function notesOn(machine: Machine): Promise<string[]> {
  const paths = hubPaths(machine);
  const notes = runningListeners(paths).map(({ url, pid }) => `Process ${pid} still listens on ${url}. End it.`);
  const editor = installedRuntime(paths)?.editor;
  if ((await thisHub().running())?.host === 'editor')
    notes.push(`An open editor will make ${paths.root} again. Remove the extension, close the editor and purge again.`);
  else if (editor && existsSync(editor))
    notes.push(`If the extension is still installed, the editor will make ${paths.root} again when it starts.`);
  const { doubtful } = hubFiles(machine);
  if (doubtful.length > 0) {
    const more = doubtful.length > MOST_NAMED ? `, and ${plural(doubtful.length - MOST_NAMED, 'other')}` : '';
    notes.push(`These may be yours, and stay: ${doubtful.slice(0, MOST_NAMED).join(', ')}${more}.`);
  }
  return notes;
}
