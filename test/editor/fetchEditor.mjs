// Each function fetches its editor if the cache lacks it, and returns what `editors.ts` needs to start it.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { cacheFolder } from '../../scripts/cacheFolder.mjs';
import { findProgram } from '../../scripts/findProgram.mjs';

const CODE_SERVER_VERSION = '4.114';
const DESKTOP_VERSION = '1.114.0';

export async function desktop() {
  const cachePath = join(cacheFolder, 'vscode');
  const executable = await downloadAndUnzipVSCode({ version: DESKTOP_VERSION, cachePath });
  const { DISPLAY, XAUTHORITY } = process.env;
  return { kind: 'desktop', executable, display: { DISPLAY, XAUTHORITY } };
}

export function codeServer() {
  const prefix = join(cacheFolder, `code-server-${CODE_SERVER_VERSION}`);
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  const browser = required(['chromium', 'chromium-browser', 'google-chrome']);
  if (!existsSync(entry)) {
    const source = ['--override-channels', '-c', 'conda-forge', `code-server=${CODE_SERVER_VERSION}`];
    execFileSync(required(['micromamba']), ['create', '-y', '-p', prefix, ...source], { stdio: 'inherit' });
  }
  // Its own launcher would take whichever Node is on PATH, and each release runs on one major version only.
  return { kind: 'code-server', node: join(prefix, 'bin/node'), entry, browser };
}

function required(names) {
  const program = findProgram(names);
  if (program) return program;
  console.error(`The editor suite needs ${names[0]} on PATH. With a display, \`-- --desktop\` uses VS Code instead.`);
  process.exit(1);
}
