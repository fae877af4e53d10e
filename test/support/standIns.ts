import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Disk, realFiles } from '../../src/connectors/disk/disk';
import { Draft } from '../../src/connectors/planning/draft';
import { sitesOf } from '../../src/connectors/site';

/** Puts a program on the sandbox's PATH that runs this JavaScript, and returns a count of its starts. */
export function standIn(sandbox, name, script, folder = sandbox.folder('stand-ins')) {
  const starts = join(folder, `${name}.starts`);
  const counting = `require('node:fs').appendFileSync(${JSON.stringify(starts)}, '.');`;
  const source = sandbox.write(join(folder, `${name}.cjs`), `${counting}\n${script}`);
  const line = `"${process.execPath}" "${source}"`;
  const [file, text] =
    process.platform === 'win32' ? [`${name}.cmd`, `@${line} %*`] : [name, `#!/bin/sh\nexec ${line} "$@"`];
  chmodSync(sandbox.write(join(folder, file), `${text}\n`), 0o755);
  sandbox.env.PATH = [folder, sandbox.env.PATH].join(delimiter);
  return () => (existsSync(starts) ? sandbox.read(starts).length : 0);
}

/** Makes the folder by which a harness is detected. */
export function install(sandbox, harness) {
  mkdirSync(sitesOf(new Draft(sandbox.machine, new Disk(realFiles)), harness)[0].root, { recursive: true });
}
