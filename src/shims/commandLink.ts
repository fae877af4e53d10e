import { existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessMissing } from '../core/errors';
import { readOwnJson, removeIfEmpty, writePrivateFile } from '../core/files/privateFiles';
import { type Machine, pathsOf } from '../core/machine';
import { hubPaths } from '../core/paths';

export interface CommandLink {
  /** The file that a shell runs. */
  readonly path: string;
  /** What the user must still do, when its folder is not on PATH. */
  readonly advice?: string;
}

const COMMAND = 'harness-hub';

/** Lets a shell find the launcher that `installRuntime` wrote. Throws when another file has the name. */
export function installCommandLink(machine: Machine): CommandLink {
  const { join, dirname, resolve, delimiter } = pathsOf(machine);
  // On Windows a link needs a privilege, and no folder of the user's is on PATH by custom.
  const path = machine.platform === 'win32' ? join(hubPaths(machine).bin, `${COMMAND}.cmd`) : makeLink(machine);
  const folder = dirname(path);
  const searched = (machine.env.PATH ?? machine.env.Path ?? '').split(delimiter);
  if (searched.some((entry) => entry && resolve(entry) === folder)) return { path };
  return { path, advice: `${folder} is not on your PATH. Add it, and open a new terminal.` };
}

/** The link, if it is there and leads to this hub's launcher. */
export function installedCommandLink(machine: Machine): string | undefined {
  const link = linkOf(machine);
  const isLink = unlessMissing(() => lstatSync(link))?.isSymbolicLink();
  return isLink && readlinkSync(link) === launcherOf(machine) ? link : undefined;
}

/** Also removes the folders that were made for the link, if they hold nothing else. */
export function removeCommandLink(machine: Machine): void {
  const link = installedCommandLink(machine);
  if (link) rmSync(link);
  for (const folder of madeFolders(machine)) removeIfEmpty(folder);
  rmSync(recordOf(machine), { force: true });
}

function makeLink(machine: Machine): string {
  const link = linkOf(machine);
  if (installedCommandLink(machine)) return link;
  if (unlessMissing(() => lstatSync(link)))
    throw new Error(`${link} already exists, and was left alone. Remove it, or run ${launcherOf(machine)}.`);
  const folders = [dirname(link), dirname(dirname(link))];
  const made = folders.filter((folder) => !existsSync(folder) || madeFolders(machine).includes(folder));
  writePrivateFile(recordOf(machine), JSON.stringify(made));
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(launcherOf(machine), link);
  return link;
}

/** Innermost first. */
function madeFolders(machine: Machine): string[] {
  return readOwnJson<string[]>(recordOf(machine)) ?? [];
}

function linkOf({ home }: Machine): string {
  return join(home, '.local', 'bin', COMMAND);
}

function launcherOf(machine: Machine): string {
  return join(hubPaths(machine).bin, COMMAND);
}

function recordOf(machine: Machine): string {
  return join(hubPaths(machine).state, 'command-link.json');
}
