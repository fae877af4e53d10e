import { execFileSync, spawn } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { hubPaths } from '../../src/core/paths';
import { clearedEnvironment } from './environment';

export const repository = fileURLToPath(new URL('../..', import.meta.url));
export const runtimeFolder = join(repository, 'dist/runtime');

/** A scratch home with a project beside it, and the means to run the built product there. */
export class Sandbox {
  readonly root = realpathSync.native(mkdtempSync(join(tmpdir(), 'hh-')));
  readonly project = this.folder('project');
  readonly home;
  readonly env;

  constructor({ homeName = 'home' } = {}) {
    this.home = this.folder(homeName);
    this.env = clearedEnvironment(this.home);
  }

  get machine() {
    return { platform: process.platform, home: this.home, env: this.env };
  }

  get paths() {
    return hubPaths(this.machine);
  }

  folder(name) {
    mkdirSync(join(this.root, name), { recursive: true });
    return join(this.root, name);
  }

  /** A relative path is taken from the home. */
  write(path, content) {
    const file = resolve(this.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  read(path) {
    return readFileSync(resolve(this.home, path), 'utf8');
  }

  /** The files in the hub's folder that hold `text`. */
  hubFilesHolding(text) {
    return readdirSync(this.paths.root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((file) => readFileSync(file).includes(text));
  }

  git(args, cwd = this.project) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'init.defaultBranch=main'];
    return execFileSync('git', [...identity, ...args], { cwd, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  run(program, args, { cwd = this.project, input = '', env = {}, shell = false, timeout = undefined } = {}) {
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env }, shell, timeout });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    // A program may end without reading its input.
    child.stdin.on('error', () => {}).end(input);
    return new Promise((done, fail) => child.on('error', fail).on('close', (code) => done({ code, ...output })));
  }

  cli(args, options?) {
    return this.run(process.execPath, [join(runtimeFolder, 'cli.mjs'), ...args], options);
  }

  async json(args, options?) {
    const { code, stdout, stderr } = await this.cli([...args, '--json'], options);
    if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** The project's records, as `export` prints them. */
  async records(cwd = this.project) {
    const { code, stdout, stderr } = await this.cli(['export'], { cwd });
    if (code !== 0) throw new Error(`export exited with ${code}: ${stderr}`);
    return stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  async dispose() {
    if (statSync(this.paths.run, { throwIfNoEntry: false })) await this.cli(['stop']);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
