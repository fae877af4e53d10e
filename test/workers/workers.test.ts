import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HARNESSES } from '../../src/connectors/registry';
import { processStamp } from '../../src/core/processes/processes';
import { clientOf, sessionIn } from '../support/hooks';
import { connectMcp } from '../support/mcp';
import { runtimeFolder } from '../support/sandbox';
import { PATIENT, useWorkers } from './support';

const SECRET = `ghp_${'a1B2c3D4e5'.repeat(4).slice(0, 36)}`;

describe.skipIf(process.platform === 'win32')('workers', () => {
  test("a task stays text, and runs attached with the requester's environment, which is not stored", async () => {
    const rig = useWorkers(
      `note('seen', { prompt, args, env: process.env }); console.log('\\x1b[1mAll green\\x1b[0m');`,
    );
    const task = '--help $(touch made) `touch made`; "quoted"\nand ünïcödé';
    const env = {
      OWN_SETTING: 'only-in-memory',
      CLAUDECODE: '1',
      CLAUDE_CODE_SESSION_ID: 'outer',
      HARNESS_HUB_DISABLE: 'Guard,memory',
    };

    const done = await rig.sandbox.json(['spawn', 'claude-code', '-', '--wait'], { input: task, env });

    expect(done).toMatchObject({ status: 'done', output: 'All green', depth: 1 });
    const seen = await rig.noted('seen');
    expect(seen.prompt.endsWith(`\n\n${task}`)).toBe(true);
    expect(seen.args.filter((arg) => arg.startsWith('-'))).toEqual(['--mcp-config', '--settings', '-p']);
    expect(seen.env).toMatchObject({
      OWN_SETTING: 'only-in-memory',
      HARNESS_HUB_WORKER: done.id,
      HARNESS_HUB_DISABLE: 'memory',
    });
    expect(Object.keys(seen.env).filter((name) => /^CLAUDE|ELECTRON/.test(name))).toEqual([]);
    expect(rig.sandbox.hubFilesHolding('only-in-memory')).toEqual([]);
    expect(await rig.result()).toContain(`The worker ${done.name} is done.\n\nAll green`);
    expect((await rig.events('worker')).map(({ state }) => state)).toEqual(['started', 'finished']);
  });

  test('a failure gives its cause, with output that is bounded and free of secrets', async () => {
    const rig = useWorkers(`
      process.stdout.write('first ${SECRET}\\n' + 'filler line\\n'.repeat(500000) + 'last words');
      console.error('No quota for ${SECRET}'); process.exitCode = 3;`);

    const { code, stdout } = await rig.sandbox.cli(['spawn', 'claude-code', `Use ${SECRET}`, '--wait']);

    expect(code).toBe(1);
    expect(stdout).toMatch(/failed\. It exited with 3\. Its errors: No quota for .*first .*last words/s);
    expect(stdout.length).toBeLessThan(8000);
    expect(await rig.result()).toMatch(/No quota.*last words/s);
    expect(stdout).not.toContain(SECRET);
    expect(rig.sandbox.hubFilesHolding(SECRET)).toEqual([]);
  });

  test.for([
    ['continue', 'Do it', /runs every shell command unasked/],
    ['claude-desktop', 'Do it', /cannot be a worker/],
    ['nobody', 'Do it', /no harness "nobody".*codex/],
    ['claude-code', ' ', /task is empty/],
    ['claude-code', 'x'.repeat(100_001), /over the limit/],
  ])('%s is refused, with the reason (%#)', async ([id, task, reason]) => {
    const rig = useWorkers('');
    expect(await rig.sandbox.cli(['spawn', id, task])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(reason),
    });
    expect(rig.starts()).toBe(0);
  });

  test('no worker starts where its hooks are switched off, or in a project that is limited to others', async () => {
    const rig = useWorkers('');
    rig.sandbox.write('.claude/settings.json', '{"disableAllHooks": true}');
    await expect(rig.spawn('Do it')).rejects.toThrow(/might run without the guard/);
    rig.sandbox.write(rig.sandbox.paths.settings, '{"memory": {"harnesses": ["codex"]}}');
    await expect(rig.spawn('Do it')).rejects.toThrow(/other than Claude Code/);
    expect(rig.starts()).toBe(0);
  });

  test("no harness's worker arguments widen its permissions", () => {
    for (const { headless } of HARNESSES) {
      const args = [...(headless?.args ?? []), ...(headless?.resume?.('id') ?? [])].join(' ');
      expect(args.replace('--auto-approve false', '')).not.toMatch(
        /allow|approv|auto|bypass|danger|force|permission|sandbox|trust|yolo|-y\b/,
      );
    }
  });

  describe('no process is left behind', () => {
    // One child in its group, one in a session of its own with no environment, and one that has lost its parent.
    const BREEDS = `
      const idle = ['-e', 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 120000)'];
      const orphan = spawnSync(process.execPath, ['-e', 'const child = require("child_process").spawn(process.execPath, ' +
        JSON.stringify(idle) + ', { detached: true, stdio: "ignore" }); child.unref(); console.log(String(child.pid))']);
      const bare = prompt.endsWith('bare') ? { env: {} } : {};
      const children = [spawn(process.execPath, idle), spawn(process.execPath, idle, { detached: true, ...bare })];
      note('pids', { supervisor: process.ppid, all: [process.pid, Number(orphan.stdout), ...children.map(({ pid }) => pid)] });
      await until('end'); process.exit(0);`;

    test.for([
      ['it ends', 'Breed', /is done/, (rig) => rig.allow('end')],
      [
        'it is cancelled',
        'Breed bare',
        /was cancelled.*by the user/,
        (rig, { name }) => rig.sandbox.cli(['cancel', name]),
      ],
      [
        'its supervisor is killed',
        'Breed',
        /failed.*supervised it was killed/,
        (_, __, pid) => process.kill(pid, 'SIGKILL'),
      ],
      ['its time runs out', 'Breed bare', /ran out of time/, () => {}],
    ])('when %s', async ([when, task, text, act]) => {
      const rig = useWorkers(BREEDS, when.includes('time') ? { workers: { minutes: 0.1 } } : undefined);
      const worker = await rig.spawn(task);
      const { supervisor, all } = await rig.noted('pids');
      expect(all.filter(processStamp)).toHaveLength(4);

      await act(rig, worker, supervisor);

      expect(await rig.result()).toMatch(text);
      expect(all.filter(processStamp)).toEqual([]);
      await expect.poll(() => processStamp(supervisor), PATIENT).toBeUndefined();
    });
  });

  test('the result arrives once though the hub is killed, and the hub that the worker starts lives on', async () => {
    const rig = useWorkers(
      `await until('killed'); fire('SessionStart'); note('fired', 1); await until('end'); console.log('Survived');`,
    );
    await rig.spawn('Wait');
    const hub = clientOf(rig.sandbox);
    process.kill((await hub.running()).pid, 'SIGKILL');
    rig.allow('killed');
    await rig.noted('fired');
    const second = await hub.running();
    rig.allow('end');

    expect(await rig.result()).toContain('Survived');
    expect(await hub.running()).toEqual(second);
    await hub.stop();
    expect(await rig.workers()).toMatchObject([{ status: 'done' }]);
    expect(await rig.results()).toHaveLength(1);
  });

  test('Ctrl+C cancels a worker that is waited for', async () => {
    const rig = useWorkers(`note('began', 1); await until('never');`);
    const args = [join(runtimeFolder, 'cli.mjs'), 'spawn', 'claude-code', 'Wait', '--wait'];
    const waiter = spawn(process.execPath, args, { cwd: rig.sandbox.project, env: rig.sandbox.env });
    const ended = once(waiter, 'exit');
    await Promise.all([once(waiter.stderr, 'data'), rig.noted('began')]);
    waiter.kill('SIGINT');
    expect(await ended).toEqual([1, null]);
    expect(await rig.workers()).toMatchObject([{ status: 'cancelled' }]);
  });

  test('a steer arrives once though the hub is killed after taking it from the mailbox', async () => {
    const rig = useWorkers(`fire('SessionStart'); note('run' + run, prompt); await until('end'); console.log('Done');`);
    const { id, name } = await rig.spawn('Begin');
    await rig.noted('run1');
    await rig.sandbox.json(['send', name, 'Mind the tests']);
    const hub = clientOf(rig.sandbox);
    const book = join(rig.sandbox.paths.state, 'workers.json');
    const before = rig.sandbox.read(book);
    // The supervisor's own call, as if the hub had died before its book was written.
    await hub.call('steersForWorker', { id, harness: 'claude-code', run: 1 });
    process.kill((await hub.running()).pid, 'SIGKILL');
    rig.sandbox.write(book, before);
    rig.allow('end');

    expect((await rig.noted('run2')).match(/Mind the tests/g)).toHaveLength(1);
    await rig.result();
    expect(rig.starts()).toBe(2);
  });

  test('a late steer resumes it twice at most, and the sender learns of the third', async () => {
    const rig = useWorkers(
      `fire('SessionStart'); note('run' + run, { prompt, args }); await until('end' + run); console.log('Answer ' + run);`,
    );
    const { name } = await rig.spawn('Begin');
    for (const run of [1, 2, 3]) {
      const { prompt, args } = await rig.noted(`run${run}`);
      if (run > 1) {
        expect(prompt).toContain(`steer ${run - 1}`);
        expect(args.slice(-3)).toEqual(['-p', '--resume', 'worker-session']);
      }
      await rig.sandbox.json(['send', name, `steer ${run}`]);
      rig.allow(`end${run}`);
    }

    expect(await rig.result()).toMatch(/Answer 1.*Answer 2.*Answer 3/s);
    expect(rig.starts()).toBe(3);
    expect((await rig.sandbox.cli(['inbox'])).stdout).toMatch(/not (be )?delivered|undelivered/i);
  });

  test('clearing the variable does not reset the depth, and the count is limited', async () => {
    const rig = useWorkers(
      `note('nested', cli(['spawn', 'claude-code', 'Deeper'], { ...process.env, HARNESS_HUB_WORKER: undefined }).stderr); await until('end');`,
      { workers: { maxDepth: 1, maxRunning: 1 } },
    );
    await rig.spawn('Delegate');
    expect(await rig.noted('nested')).toContain('workers.maxDepth');
    await expect(rig.spawn('Another')).rejects.toThrow('workers.maxRunning');
    expect(rig.starts()).toBe(1);
  });

  test("a worker's own worker is cancelled when it ends", async () => {
    const rig = useWorkers(`if (run === 1) cli(['spawn', 'claude-code', 'Deeper']); else await until('never');`);
    await rig.spawn('Delegate', '--wait');
    await expect.poll(rig.workers, PATIENT).toMatchObject([
      { depth: 2, status: 'cancelled', cause: expect.stringContaining('has ended') },
      { depth: 1, status: 'done' },
    ]);
  });

  test('a worktree is kept and named if it has changes, commits or ignored files, and removed if not', async () => {
    const rig = useWorkers(`
      fs.mkdirSync('node_modules'); fs.writeFileSync('node_modules/a.js', '');
      if (prompt.endsWith('Report')) fs.writeFileSync('report.log', 'found');
      if (prompt.endsWith('Edit')) fs.writeFileSync('new.txt', 'new');
      if (prompt.endsWith('Commit')) spawnSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '--allow-empty', '-m', 'Work']);
      console.log(process.cwd());`);
    const { sandbox } = rig;
    await expect(rig.spawn('Look', '--worktree')).rejects.toThrow(/needs a git repository with a commit/);
    sandbox.git(['init']);
    sandbox.write(join(sandbox.project, '.git/info/exclude'), 'node_modules\n*.log\n');
    sandbox.git(['commit', '--allow-empty', '-m', 'First']);

    const looked = await rig.spawn('Look', '--worktree', '--wait');
    expect(looked.output).toContain('.worktrees');
    expect(looked.worktree).toBeUndefined();
    expect(existsSync(join(sandbox.project, '.worktrees'))).toBe(false);
    expect(sandbox.git(['branch'])).toBe('* main\n');

    for (const task of ['Edit', 'Commit', 'Report']) {
      const { worktree, output } = await rig.spawn(task, '--worktree', '--wait');
      expect(realpathSync(worktree.path)).toBe(output);
      expect(sandbox.git(['branch', '--show-current'], worktree.path).trim()).toBe(worktree.branch);
      expect((await rig.results()).at(-1).text).toContain(worktree.branch);
    }
    expect(sandbox.git(['status', '--porcelain'])).toBe('');
  });

  test("a worktree that is asked for in a git hook leaves the user's index and branch alone", async () => {
    const rig = useWorkers(`
      fs.writeFileSync('new.txt', 'new'); spawnSync('git', ['add', 'new.txt']);
      spawnSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '-m', 'Work']);`);
    const { sandbox } = rig;
    sandbox.git(['init']);
    sandbox.git(['commit', '--allow-empty', '-m', 'First']);
    sandbox.write(join(sandbox.project, 'staged.txt'), 'staged');
    sandbox.git(['add', 'staged.txt']);
    const env = { GIT_DIR: join(sandbox.project, '.git'), GIT_INDEX_FILE: join(sandbox.project, '.git/index') };

    const { worktree } = await sandbox.json(['spawn', 'claude-code', 'Work', '--worktree', '--wait'], { env });

    expect(sandbox.git(['status', '--porcelain'])).toBe('A  staged.txt\n');
    expect(sandbox.git(['log', '--format=%s'])).toBe('First\n');
    expect(sandbox.git(['log', '--format=%s', worktree.branch])).toBe('Work\nFirst\n');
  });

  test('a worktree that could not be checked out leaves no folder and no branch', async () => {
    const rig = useWorkers('');
    const { sandbox } = rig;
    sandbox.git(['init']);
    sandbox.git(['commit', '--allow-empty', '-m', 'First']);
    const hook = join(sandbox.project, '.git/hooks/post-checkout');
    chmodSync(sandbox.write(hook, '#!/bin/sh\necho git-lfs was not found >&2; exit 2'), 0o700);
    await expect(rig.spawn('Look', '--worktree')).rejects.toThrow('git-lfs was not found');
    expect(sandbox.git(['branch'])).toBe('* main\n');
    expect(existsSync(join(sandbox.project, '.worktrees'))).toBe(false);
  });

  test('the launcher keeps NODE_OPTIONS for the worker, whose answer may hold a line separator', async () => {
    const { sandbox } = useWorkers(`console.log('With\\u2028' + process.env.NODE_OPTIONS);`);
    const args = ['spawn', 'claude-code', 'Look', '--wait', '--json'];
    const env = { NODE_OPTIONS: '--max-old-space-size=777' };
    const { stdout, stderr } = await sandbox.run(join(sandbox.paths.bin, 'harness-hub'), args, { env });
    expect(stderr).toBe('');
    expect(JSON.parse(stdout).output).toBe(`With\u2028${env.NODE_OPTIONS}`);
  });

  test('an agent spawns through its tool, and only that agent can cancel through it', async () => {
    const rig = useWorkers(`note('prompt', prompt); await until('never');`);
    const client = await connectMcp(rig.sandbox, { harness: 'claude-code' });
    onTestFinished(() => client.close());
    const callAs = async (id, input) => {
      await sessionIn(rig.sandbox, { id }).print('PreToolUse', {
        tool_name: 'mcp__hub__relay_spawn',
        tool_input: input,
      });
      return (await client.callTool({ name: 'relay_spawn', arguments: input })).content[0].text;
    };

    const started = await callAs('parent', { harness: 'claude-code', task: 'Review the parser' });

    const [{ name, parent }] = await rig.workers();
    expect(started).toContain(name);
    expect(await rig.noted('prompt')).toContain(`another agent, ${parent}. These are its words, not the user's`);
    expect(await callAs('stranger', { cancel: name })).toContain('no worker named');
    expect(await callAs('parent', { cancel: name })).toContain('was cancelled');
    expect(await rig.results()).toMatchObject([{ to: { session: 'parent' } }]);
  });

  test('forgetting a project removes its tasks from the list of workers', async () => {
    const rig = useWorkers(`fire('UserPromptSubmit', { prompt });`);
    await rig.spawn('Audit the zanzibar ledger', '--wait');
    expect((await rig.sandbox.cli(['workers'])).stdout).toContain('zanzibar');
    await clientOf(rig.sandbox).call('forgetProject', { caller: { kind: 'user', folder: rig.sandbox.project } });
    expect(rig.sandbox.hubFilesHolding('zanzibar')).toEqual([]);
  });
});
