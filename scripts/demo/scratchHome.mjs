import { execFileSync, execSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/runtime/cli.mjs', import.meta.url));
/** Any other variable could name one of the user's own folders, as CODEX_HOME and HARNESS_HUB_HOME do. */
const KEPT_VARIABLES = ['PATH', 'PATHEXT', 'SystemRoot', 'ComSpec', 'TEMP', 'TMP', 'LANG'];
const isWindows = process.platform === 'win32';

/** A home with one project, and the means to run the built product in it. */
export class ScratchHome {
  constructor(root) {
    this.root = root;
    this.home = join(root, 'home');
    this.project = join(this.home, 'shop');
    const windows = {
      USERPROFILE: this.home,
      APPDATA: join(this.home, 'AppData/Roaming'),
      LOCALAPPDATA: join(this.home, 'AppData/Local'),
    };
    this.env = { ...variables(KEPT_VARIABLES), HOME: this.home, ...(isWindows && windows) };
    mkdirSync(this.project, { recursive: true });
  }

  /** A relative path is taken from the home. */
  write(path, text, options) {
    const file = resolve(this.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, options);
    return file;
  }

  cli(args, env = {}) {
    const options = { cwd: this.project, env: { ...this.env, ...env }, encoding: 'utf8' };
    return execFileSync(process.execPath, [CLI, ...args], options);
  }

  /** Runs the launcher through a shell, as a harness does. */
  hook(harness, event, payload) {
    const launcher = isWindows ? '"%USERPROFILE%\\.harness-hub\\bin\\hook.cmd"' : '"$HOME/.harness-hub/bin/hook"';
    const input = JSON.stringify({ cwd: this.project, hook_event_name: event, ...payload });
    execSync(`${launcher} ${harness} ${event}`, { cwd: this.project, env: this.env, input });
  }

  /** Writes a `harness-hub` that sees only this home, and gives the words that run it in any shell. */
  writeCommand() {
    const { project: cwd, env } = this;
    const script = this.write(
      '../command.mjs',
      `import { spawnSync } from 'node:child_process';
const options = ${JSON.stringify({ cwd, env, stdio: 'inherit' })};
process.exit(spawnSync(process.execPath, [${JSON.stringify(CLI)}, ...process.argv.slice(2)], options).status ?? 1);
`,
    );
    return `node "${script}"`;
  }
}

/** Those of these variables that are set. */
export function variables(names) {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}
