import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { VERSION } from '../../src/core/product';
import { runtimeFolder } from './sandbox';

/** A copy of the build that calls itself 99.0.0. */
export function newerRuntime(sandbox) {
  const folder = sandbox.folder('newer');
  cpSync(runtimeFolder, folder, { recursive: true });
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.mjs'))) {
    writeFileSync(join(folder, name), readFileSync(join(folder, name), 'utf8').replaceAll(`"${VERSION}"`, '"99.0.0"'));
  }
  return folder;
}
