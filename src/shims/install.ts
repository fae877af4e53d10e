import { chmodSync, copyFileSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PLUGIN_LAUNCHER, PLUGIN_NOTICE } from '../connectors/launchers/pluginLoader';
import { unlessMissing } from '../core/errors';
import { makePrivateFolder, namesIn, PRIVATE_FILE, writePrivateFile } from '../core/files/privateFiles';
import { shortHash } from '../core/hash';
import type { Machine } from '../core/machine';
import { type HubPaths, hubPaths } from '../core/paths';
import { VERSION } from '../core/product';
import { isInside } from '../core/project';
import { installedRuntime, isOutdated, type RuntimeRecord, runtimeRecordFile } from '../core/runtime';
import { isBuild, isHubFolderOurs } from './hubFolder';
import { posixLaunchers } from './posixLaunchers';
import { windowsLaunchers } from './windowsLaunchers';

/** An installed copy of the product: the extension in some editor, or the npm package. */
export interface Copy {
  /** Its `dist/runtime`. */
  readonly folder: string;
  readonly host: 'editor' | 'cli';
}

/** A long-running hub or MCP server may still load parts of the build that it started from. */
const BUILDS_KEPT = 3;

const FIRST_SETTINGS = `// Harness Hub's settings. A change applies at once.
{
  // "memory": { "enabled": false },
  // "projects": { "~/work/private": { "memory": { "enabled": false } } }
}
`;

/** Makes the launchers run this copy's code, unless they run a newer version. Writes only what differs. */
export function installRuntime(machine: Machine, copy: Copy): void {
  const paths = hubPaths(machine);
  makePrivateFolder(paths.root);
  if (isHubFolderOurs(machine)) chmodSync(paths.root, 0o700);
  if (!existsSync(paths.settings)) writePrivateFile(paths.settings, FIRST_SETTINGS);
  if (!isInside(paths.runtime, copy.folder)) writeIfChanged(registrationOf(paths, copy.folder), resolve(copy.folder));

  if (isOutdated(paths)) return;

  const installed = installedRuntime(paths);
  const runtime: RuntimeRecord = {
    version: VERSION,
    build: copyBuild(paths, copy.folder),
    node: installed?.node,
    editor: installed?.editor,
    [copy.host === 'editor' || process.versions.electron ? 'editor' : 'node']: process.execPath,
  };
  const launchers = (machine.platform === 'win32' ? windowsLaunchers : posixLaunchers)(machine, runtime);
  for (const [name, text] of Object.entries(launchers)) writeIfChanged(join(paths.bin, name), text, 0o700);
  writeIfChanged(join(paths.bin, PLUGIN_LAUNCHER), pluginLauncher(paths, runtime));
  writeIfChanged(runtimeRecordFile(paths), JSON.stringify(runtime));
  if (installed?.build !== runtime.build) removeOldBuilds(paths, runtime.build);
}

/** Forgets a copy that is being removed, and returns the folders of those that remain. */
export function unregisterCopy(machine: Machine, folder: string): string[] {
  const paths = hubPaths(machine);
  rmSync(registrationOf(paths, folder), { force: true });
  return namesIn(copiesFolder(paths))
    .map((name) => readFileSync(join(copiesFolder(paths), name), 'utf8'))
    .filter(existsSync);
}

/** What the plugins' loader files require, on every platform. */
function pluginLauncher(paths: HubPaths, { build }: RuntimeRecord): string {
  const [plugins, root] = [join(paths.runtime, build, 'plugins.cjs'), paths.root].map((path) => JSON.stringify(path));
  return `// ${PLUGIN_NOTICE}\nexports.load = (harness, flags) => require(${plugins}).load(${root}, harness, flags);\n`;
}

function copiesFolder(paths: HubPaths): string {
  return join(paths.state, 'copies');
}

function registrationOf(paths: HubPaths, folder: string): string {
  return join(copiesFolder(paths), shortHash(resolve(folder)));
}

function copyBuild(paths: HubPaths, source: string): string {
  const build = `${VERSION}-${readFileSync(join(source, 'build-id'), 'utf8')}`;
  const target = join(paths.runtime, build);
  const isWhole = (): boolean => namesIn(source).every((name) => existsSync(join(target, name)));
  if (isWhole()) return build;

  makePrivateFolder(paths.runtime);
  const draft = mkdtempSync(join(paths.runtime, '.draft-'));
  try {
    for (const name of namesIn(source)) copyFileSync(join(source, name), join(draft, name));
    if (!isWhole()) rmSync(target, { recursive: true, force: true });
    renameSync(draft, target);
  } catch (error) {
    // Another window may have installed the same build meanwhile.
    if (!isWhole()) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return build;
}

function removeOldBuilds(paths: HubPaths, current: string): void {
  const others = namesIn(paths.runtime)
    .filter((name) => /^\d/.test(name) && name !== current)
    .map((name) => join(paths.runtime, name))
    .filter(isBuild)
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const folder of others.slice(BUILDS_KEPT - 1)) rmSync(folder, { recursive: true, force: true });
}

/** Not synced to disk: like the copied build, these are written again whenever they are found wanting. */
function writeIfChanged(file: string, text: string, mode: number = PRIVATE_FILE): void {
  if (unlessMissing(() => readFileSync(file, 'utf8')) !== text) writePrivateFile(file, text, { mode, flush: false });
  else if ((statSync(file).mode & mode) !== mode) chmodSync(file, mode);
}
