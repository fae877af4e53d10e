import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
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
