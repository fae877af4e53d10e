// Fetches an editor if it is missing, then runs the suite in it. Further arguments go to vitest.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { cacheFolder } from '../../scripts/cacheFolder.mjs';
import { findProgram } from '../../scripts/findProgram.mjs';

const CODE_SERVER_VERSION = '4.114';
const DESKTOP_VERSION = '1.114.0';

const extra = process.argv.slice(2).filter((argument) => argument !== '--desktop');
const onDesktop = process.argv.includes('--desktop') || process.platform !== 'linux';
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/editor/vitest.config.mjs', ...extra];

const editor = onDesktop ? await desktop() : codeServer();
const setting = `HARNESS_HUB_TEST_EDITOR=${JSON.stringify(editor)}`;
const { status } = onDesktop
  ? spawnSync(process.execPath, vitest, {
      stdio: 'inherit',
      env: { ...process.env, HARNESS_HUB_TEST_EDITOR: JSON.stringify(editor) },
    })
  : spawnSync(process.execPath, ['scripts/offline.mjs', 'env', setting, process.execPath, ...vitest], {
      stdio: 'inherit',
    });
process.exit(status ?? 1);

async function desktop() {
  const cachePath = join(cacheFolder, 'vscode');
  const executable = await downloadAndUnzipVSCode({ version: DESKTOP_VERSION, cachePath });
  const { DISPLAY, XAUTHORITY } = process.env;
  return { kind: 'desktop', executable, display: { DISPLAY, XAUTHORITY } };
}

function codeServer() {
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
