import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makePrivateFolder, namesIn, PRIVATE_FILE } from '../core/files/privateFiles';
import type { HubPaths } from '../core/paths';
import { assetFolder } from '../core/team';
import type { FileContent } from './clone';
import { type AssetId, fileNameOf, folded } from './layout';

export function installedPathOf(paths: HubPaths, asset: AssetId): string {
  return join(assetFolder(paths, asset.kind), fileNameOf(asset));
}

/** Whether something has the asset's name, in any spelling that a file system could take for it. */
export function isPlaceTaken(paths: HubPaths, asset: AssetId): boolean {
  return namesIn(assetFolder(paths, asset.kind)).some((name) => folded(name) === folded(fileNameOf(asset)));
}

/** Writes an asset's files where no harness looks, and returns the step that moves them into place. No files remove it. */
export async function stage(paths: HubPaths, asset: AssetId, files: readonly FileContent[]): Promise<() => void> {
  const staging = join(paths.team, 'staging');
  const staged = join(staging, fileNameOf(asset));
  await rm(staging, { recursive: true, force: true });
  for (const { path, content, executable } of files) {
    const file = asset.kind === 'skill' ? join(staged, path) : staged;
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(file, content, { flag: 'wx', mode: executable ? 0o700 : PRIVATE_FILE });
  }
  return () => {
    const place = installedPathOf(paths, asset);
    if (existsSync(place)) setAside(place, join(paths.backups, 'team', asset.kind, fileNameOf(asset)));
    if (files.length === 0) return;
    mkdirSync(dirname(place), { recursive: true, mode: 0o700 });
    renameSync(staged, place);
  };
}

/** The user may have edited it through a link. */
function setAside(place: string, backup: string): void {
  rmSync(backup, { recursive: true, force: true });
  makePrivateFolder(dirname(backup));
  renameSync(place, backup);
}
