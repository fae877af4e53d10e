// `run` with a stand-in for the harness. The live suite runs the real ones.
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useSandbox } from '../support/useSandbox';

const REPORT = `const args = process.argv.slice(2);
const modes = args.filter((arg) => fs.existsSync(arg)).map((file) => fs.statSync(file).mode & 0o777);
const defaults = process.env.QWEN_CODE_SYSTEM_DEFAULTS_PATH;
console.log(JSON.stringify({ args, modes, defaults: defaults && JSON.parse(fs.readFileSync(defaults)) }));`;

function withProgram(name, script) {
  const sandbox = useSandbox();
  const file = sandbox.write(
    join(sandbox.folder('programs'), name),
    `#!${process.execPath}\nconst fs = require('fs');\n${script}`,
  );
  chmodSync(file, 0o755);
  const PATH = [dirname(file), sandbox.env.PATH].join(delimiter);
  const run = (args, env = {}) => sandbox.cli(['run', ...args], { env: { PATH, ...env } });
  const leftOver = () => readdirSync(join(sandbox.paths.state, 'runs'));
  return { sandbox, run, leftOver };
}

// The stand-in is a script with a shebang.
describe.skipIf(process.platform === 'win32')('run', () => {
  test('passes arguments as text and the exit code on, and its files are private and then gone', async () => {
    const { sandbox, run, leftOver } = withProgram('claude', `${REPORT} process.exitCode = 7;`);
    const own = ['--help', '$(touch made); "a b"', '', '--', '--version'];
    const { code, stdout } = await run(['claude-code', '--', ...own]);
    const { args, modes } = JSON.parse(stdout);
    expect({ code, args: args.slice(4), modes }).toEqual({ code: 7, args: own, modes: [0o600, 0o600] });
    expect([leftOver(), readdirSync(sandbox.home)]).toEqual([[], ['.harness-hub']]);
  });

  test('gives the harness the NODE_OPTIONS that the launcher kept from our own code', async () => {
    const { sandbox, run } = withProgram('claude', 'console.log(process.env.NODE_OPTIONS)');
    await run(['claude-code']);
    const env = { PATH: sandbox.folder('programs'), NODE_OPTIONS: '--no-warnings' };
    const { stdout } = await sandbox.run(join(sandbox.paths.bin, 'harness-hub'), ['run', 'claude-code'], { env });
    expect(stdout).toBe('--no-warnings\n');
  });

  test('passes a signal on, and still removes its files', async () => {
    const script = `process.on('SIGTERM', () => process.exit(9)); process.kill(process.ppid); setTimeout(() => {}, 20_000);`;
    const { run, leftOver } = withProgram('claude', script);
    expect([(await run(['claude-code'])).code, leftOver()]).toEqual([9, []]);
  });

  test('removes what a killed run left behind', async () => {
    const { run, leftOver } = withProgram('claude', `if (process.env.KILL) process.kill(process.ppid, 'SIGKILL');`);
    await run(['claude-code'], { KILL: '1' });
    expect(leftOver()).toHaveLength(1);
    await run(['claude-code']);
    expect(leftOver()).toEqual([]);
  });

  test('says so when a variable turns the hooks off', async () => {
    const { run } = withProgram('opencode', '');
    expect((await run(['opencode'], { OPENCODE_PURE: '1' })).stderr).toContain('OPENCODE_PURE');
    expect((await run(['opencode'], { OPENCODE_PURE: 'false' })).stderr).toBe('');
  });

  test('adds nothing to a connected harness, and says why its hooks would not run', async () => {
    const { sandbox, run } = withProgram('codex', REPORT);
    await sandbox.cli(['connect', 'codex']);
    const { stdout, stderr } = await run(['codex', '--', 'exec']);
    expect(JSON.parse(stdout).args).toEqual(['exec']);
    expect(stderr).toContain('until you approve');
  });

  test("keeps an administrator's defaults", async () => {
    const { sandbox, run } = withProgram('qwen', REPORT);
    const file = sandbox.write('defaults.json', '// Ours.\n{ "permissions": { "deny": ["web_fetch"] } }');
    const { defaults } = JSON.parse((await run(['qwen'], { QWEN_CODE_SYSTEM_DEFAULTS_PATH: file })).stdout);
    expect(defaults).toMatchObject({ permissions: { deny: ['web_fetch'] }, mcpServers: { hub: {} } });
  });

  test.each([
    [['gemini'], 'harness-hub connect gemini'],
    [['trae'], 'has no command'],
    [['pi'], 'is not on PATH'],
    [['claude-code', '--', '--settings={}'], 'your --settings'],
  ])('refuses %j and says why', async (args, cause) => {
    const { sandbox, run } = withProgram('claude', `fs.writeFileSync('started', '');`);
    expect(await run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(existsSync(join(sandbox.project, 'started'))).toBe(false);
  });
});
