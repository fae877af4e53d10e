import { execSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { EDITORS } from '../editorCommands.mjs';
import { findProgram } from '../findProgram.mjs';
import { variables } from './scratchHome.mjs';

const SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'security.workspace.trust.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'readme',
};
const DISPLAY_VARIABLES = ['DISPLAY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR', 'XAUTHORITY'];
/** Over SSH, in a container and in WSL, the command only talks to the user's own editor, with its own profile. */
const FORWARDS_TO_ANOTHER_MACHINE = /\/remote-cli\/|^\/mnt\/[a-z]\//;

export function findEditor() {
  return EDITORS.map((name) => findProgram([name])).find((path) => path && !FORWARDS_TO_ANOTHER_MACHINE.test(path));
}

/** Installs the extension in a profile inside the scratch folder, and returns when the editor is closed. */
export async function openEditor(editor, scratch) {
  console.log(`Opening ${basename(editor)} with a scratch profile…`);
  execSync('npm run package', { stdio: 'pipe' });
  const data = join(scratch.root, 'editor');
  scratch.write(join(data, 'User/settings.json'), JSON.stringify(SETTINGS));
  const profile = ['--user-data-dir', data, '--extensions-dir', join(scratch.root, 'extensions')];
  const env = { XAUTHORITY: join(homedir(), '.Xauthority'), ...variables(DISPLAY_VARIABLES), ...scratch.env };
  if (!(await run(editor, [...profile, '--install-extension', resolve('harness-hub.vsix')], env))) return;
  // Ctrl+C ends the editor, and this process goes on to stop the hub.
  process.on('SIGINT', () => {});
  if (basename(editor).startsWith('code-server')) {
    const password = randomBytes(12).toString('hex');
    console.log(`Open the address below. The password is ${password}, and Ctrl+C ends the demo.`);
    const flags = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
    await run(editor, [...profile, ...flags, scratch.project], { ...env, PASSWORD: password, VSCODE_CLI: '1' });
  } else {
    // Left to itself, the editor would take its environment from a login shell, and its secrets from the keychain.
    const flags = ['--force-disable-user-env', '--use-inmemory-secretstorage', '--new-window', '--wait'];
    await run(editor, [...profile, ...flags, scratch.project], env);
  }
}

async function run(editor, args, env) {
  // On Windows an editor's command is a batch file, which only a shell can run.
  const shell = process.platform === 'win32';
  const [program, ...words] = [editor, ...args].map((word) => (shell ? `"${word}"` : word));
  const child = spawn(program, words, { env, shell, stdio: ['ignore', 'inherit', 'inherit'] });
  const [status, , error] = await once(child, 'exit').catch((error) => [null, null, error]);
  if (error || status) {
    console.error(`${editor} failed: ${error?.message ?? `exit code ${status}`}. The commands above still work.`);
    process.exitCode = 1;
  }
  return status === 0;
}
