import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from './cacheFolder.mjs';

/** The folder into which this version of an npm package is installed. Installs it if the cache lacks it. */
export function cachedPackage(name, version) {
  const folder = join(cacheFolder, `${name.replace(/^@.*\//, '')}-${version}`);
  if (existsSync(folder)) return folder;
  mkdirSync(cacheFolder, { recursive: true });
  const staging = mkdtempSync(`${folder}-`);
  try {
    // A package's scripts would run with the user's real home, so they stay off.
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', '--prefix', staging, ...flags, `${name}@${version}`], { stdio: 'inherit' });
    renameSync(staging, folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return folder;
}

/** The same for a package of conda-forge, whose programs are then in the folder's `bin`. */
export function cachedCondaPackage(name, version) {
  const folder = join(cacheFolder, `${name}-${version}`);
  // Conda writes the folder's path into its files, so it cannot be staged and a mark says that it is whole.
  const mark = join(folder, '.installed');
  if (existsSync(mark)) return folder;
  const source = ['--override-channels', '-c', 'conda-forge', `${name}=${version}`];
  execFileSync('micromamba', ['create', '-y', '-q', '-p', folder, ...source], { stdio: 'inherit' });
  writeFileSync(mark, '');
  return folder;
}
