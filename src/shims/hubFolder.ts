import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unlessMissing } from '../core/errors';
import { namesIn, removeIfEmpty } from '../core/files/privateFiles';
import type { Machine } from '../core/machine';
import { DEFAULT_HUB_FOLDER, type HubPaths, hubPaths } from '../core/paths';
import { OWNER_MARK } from '../core/product';
import { ASSET_KINDS } from '../core/team';
import { socketPath } from '../hookServer/socket/endpoint';

export interface HubFiles {
  /** Files, and folders that are ours with all that they hold. */
  readonly ours: readonly string[];
  /** What lies in folders that we use, and cannot be told from the user's. */
  readonly doubtful: readonly string[];
}

type Folder = Exclude<keyof HubPaths, 'root' | 'settings' | 'log' | 'audit'>;

const HASH = '[0-9a-z]{13}';
const OWN_FILES = /^(?:hub\.log|audit\.jsonl)(?:\.1)?$/;
const STATE = [
  'activity announced-assets announced-messages cancelled command-link copies edits handoffs import-offered',
  'last-focused-window last-good-settings last-status machine-seed machines manifests messages notices passes policies',
  'problems questions runs seen sessions team turns versions workers',
].flatMap((line) => line.split(' '));
const BACKUP = new RegExp(`^(?:[\\d-]{10}T[\\d.]{10}Z-)?${HASH}$`);

/** By folder: how to tell what we put there. Skills bear the user's own names, so nothing tells them. */
const IS_OURS: Record<Folder, (path: string) => boolean> = {
  backups: (path) =>
    named('team')(path)
      ? isFolderOf(path, new RegExp(`^(?:${ASSET_KINDS.join('|')})$`))
      : named(`originals|.+-${HASH}`)(path) && isFolderOf(path, BACKUP),
  bin: startsAsOurs,
  drafts: () => false,
  gateway: named('token|listeners|servers'),
  memory: named(String.raw`\.answers`),
  ownSkills: () => false,
  prompts: named(String.raw`${HASH}-[0-9a-f-]{36}\.md`),
  run: named(String.raw`lock\.\d+|beat\.${HASH}|hub\.sock|secret`),
  runtime: (path) => named('current.json')(path) || isBuild(path),
  skills: () => false,
  spool: named(String.raw`\d{13}-[\w-]+\.json`),
  state: named(String.raw`(?:${STATE.join('|')})(?:\.jsonl?(?:\.1)?)?`),
  store: (path) => named(`.+-${HASH}`)(path) && existsSync(join(path, 'project.json')),
  team: named('remotes|staging|agents|commands|guards'),
  unheard: named(String.raw`${HASH}\.json`),
};
const FOLDERS = Object.keys(IS_OURS) as Folder[];

/** Whether the hub's folder is ours alone. One that `HARNESS_HUB_HOME` or a link names may hold anything. */
export function isHubFolderOurs(machine: Machine): boolean {
  const { root } = hubPaths(machine);
  return root === join(machine.home, DEFAULT_HUB_FOLDER) && !unlessMissing(() => lstatSync(root))?.isSymbolicLink();
}

export function hubFiles(machine: Machine): HubFiles {
  const paths = hubPaths(machine);
  const { root, settings } = paths;
  if (isHubFolderOurs(machine)) return { ours: unlessMissing(() => lstatSync(root)) ? [root] : [], doubtful: [] };
  const ours = namesIn(root).flatMap((name) => (OWN_FILES.test(name) ? join(root, name) : []));
  const doubtful: string[] = [];
  if (unlessMissing(() => lstatSync(settings))) (startsAsOurs(settings) ? ours : doubtful).push(settings);
  for (const folder of FOLDERS) {
    for (const path of namesIn(paths[folder]).map((name) => join(paths[folder], name)))
      (IS_OURS[folder](path) ? ours : doubtful).push(path);
  }
  return { ours, doubtful };
}

/** Removes what `hubFiles` calls ours, the socket, and the folders that this empties. */
export function removeHubFiles(machine: Machine): void {
  const paths = hubPaths(machine);
  for (const path of hubFiles(machine).ours) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  for (const folder of FOLDERS) removeIfEmpty(paths[folder]);
  if (machine.platform !== 'win32') {
    rmSync(socketPath(machine), { force: true });
    removeIfEmpty(dirname(socketPath(machine)));
  }
  if (paths.root !== machine.home) removeIfEmpty(paths.root);
}

export function isBuild(folder: string): boolean {
  return ['build-id', 'hub.mjs'].every((name) => existsSync(join(folder, name)));
}

function named(pattern: string): (path: string) => boolean {
  return (path) => new RegExp(`^(?:${pattern})$`).test(basename(path));
}

function isFolderOf(path: string, names: RegExp): boolean {
  return lstatSync(path).isDirectory() && namesIn(path).every((name) => names.test(name));
}

/** The launchers and the first settings say whose they are in their opening lines. */
function startsAsOurs(file: string): boolean {
  const stats = lstatSync(file);
  const opening = stats.isFile() && stats.size < 1 << 20 ? readFileSync(file, 'utf8').split('\n', 2).join('\n') : '';
  return opening.includes(`${OWNER_MARK}: generated`) || opening.startsWith("// Harness Hub's settings");
}
