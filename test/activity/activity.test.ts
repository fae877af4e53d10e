import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { LiveSessions } from '../../src/activity/liveSessions';
import { SessionStore } from '../../src/activity/sessionStore';
import { followEvents } from '../support/editorWindow';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';

const shell = (command) => ({ tool_name: 'Bash', tool_input: { command } });

async function printedEvents(sandbox, args = [], options = {}) {
  const { stdout } = await sandbox.cli(['events', ...args], options);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

test("`events --follow` prints the project's lifecycle as redacted NDJSON, each event once, across a restart", async () => {
  const sandbox = useInstalled();
  const args = [join(runtimeFolder, 'cli.mjs'), 'events', '--follow'];
  const follower = spawn(process.execPath, args, { cwd: sandbox.project, env: sandbox.env });
  onTestFinished(() => void follower.kill());
  const events = [];
  createInterface({ input: follower.stdout }).on('line', (line) => events.push(JSON.parse(line)));
  const isFollowing = () =>
    sessionIn(sandbox, { id: 'early' })
      .start()
      .then(() => events.length > 0);
  await expect.poll(isFollowing).toBe(true);

  const session = sessionIn(sandbox);
  await session.start();
  await sessionIn(sandbox, { id: 'elsewhere', cwd: sandbox.folder('other') }).prompt('not here');
  await session.prompt(`deploy with ghp_${'a1B2'.repeat(9)}`);
  await session.print('PreToolUse', shell('make'));
  await session.print('PostToolUseFailure', { ...shell('make'), error: 'no rule' });
  await expect.poll(() => events.at(-1).kind).toBe('after-tool');
  await sandbox.cli(['stop']);
  await session.print('SubagentStart', { agent_id: 'scout' });
  await session.print('SubagentStop', { agent_id: 'scout' });
  await session.print('Notification', { notification_type: 'permission_prompt' });
  await session.print('PreCompact');
  await session.print('StopFailure', { error: 'rate_limit' });
  await session.print('SessionEnd');

  await expect
    .poll(() => events.filter((event) => event.session !== 'early'))
    .toMatchObject([
      { kind: 'session-start', harness: 'claude-code', session: 'session-1', cwd: sandbox.project },
      { kind: 'prompt', text: 'deploy with [redacted]' },
      { kind: 'before-tool', tool: { name: 'Bash', action: 'shell' }, text: 'make' },
      { kind: 'after-tool', status: 'failed' },
      { kind: 'subagent-start', subagent: 'scout' },
      { kind: 'subagent-stop', subagent: 'scout' },
      { kind: 'notification', waitingForUser: true },
      { kind: 'compaction' },
      { kind: 'failure', text: 'rate_limit' },
      { kind: 'session-end' },
    ]);
});

test('the stream keeps no text on disk, has none while capture is paused, and hides it from a barred harness', async () => {
  const sandbox = useInstalled();
  await sessionIn(sandbox).print('PreToolUse', shell('echo walrus'));
  sandbox.write(sandbox.paths.settings, '{"memory": {"harnesses": ["claude-code"]}}');
  const textsFor = async (env) => (await printedEvents(sandbox, [], { env })).map(({ text }) => text);
  expect(await textsFor({})).toEqual(['echo walrus']);
  expect(await textsFor({ CODEX_THREAD_ID: '1' })).toEqual([undefined]);

  await sandbox.cli(['pause']);
  await sessionIn(sandbox).prompt('about otters');
  expect(await textsFor({})).toEqual(['echo walrus', undefined]);
  await sandbox.cli(['stop']);
  expect(sandbox.hubFilesHolding('walrus')).toEqual([]);
  expect(await printedEvents(sandbox, ['--limit', '1'])).toMatchObject([{ kind: 'prompt' }]);
});

test("a session's status follows its hooks, and outlasts the hub", async () => {
  const sandbox = useInstalled();
  const session = sessionIn(sandbox);
  const { events } = await followEvents(sandbox);
  const after = async (event, fields?) => {
    await session.print(event, fields);
    const [{ status, tool, subagents }] = await clientOf(sandbox).call('liveSessions', {
      caller: { kind: 'user', folder: sandbox.project },
    });
    return [status, tool, ...subagents.flatMap(({ id, status, tool }) => [id, status, tool])].filter(Boolean).join(' ');
  };
  expect(await after('SessionStart')).toBe('idle');
  expect(await after('UserPromptSubmit', { prompt: 'go' })).toBe('working');
  expect(await after('PreToolUse', shell('make'))).toBe('working Bash');
  expect(await after('PermissionRequest', shell('make'))).toBe('waiting Bash');
  expect(await after('PostToolUse', shell('make'))).toBe('working');
  await sandbox.cli(['stop']);
  expect(await after('SubagentStart', { agent_id: 'scout' })).toBe('working scout working');
  expect(await after('PermissionRequest', { agent_id: 'scout', ...shell('ls') })).toBe('waiting scout waiting Bash');
  expect(await after('SubagentStop', { agent_id: 'scout' })).toBe('working scout done');
  expect(await after('Stop')).toBe('idle scout done');
  expect(await after('SessionEnd')).toBe('done');
  await expect.poll(() => events.length).toBe(10);
});

test('a session that falls silent goes idle and then away, and one that has ended goes sooner', () => {
  const event = (session, kind) => ({ id: session, harness: 'codex', session, kind, time: new Date(0).toISOString() });
  const sessions = new LiveSessions(
    new SessionStore(join(useSandbox().root, 'sessions.jsonl'), console.error),
    () => {},
  );
  sessions.take(event('killed', 'prompt'));
  sessions.take(event('ended', 'session-end'));
  const after = (minutes) => sessions.list(minutes * 60_000).map(({ session, status }) => `${session} ${status}`);
  expect([1, 31, 13 * 60].map(after)).toEqual([['ended done', 'killed working'], ['killed idle'], []]);
});

test('the end of a question does not put a session back to work that was interrupted or has ended', () => {
  const sessions = new LiveSessions(
    new SessionStore(join(useSandbox().root, 'sessions.jsonl'), console.error),
    () => {},
  );
  for (const last of ['permission-request', 'interrupt', 'session-end']) {
    const entry = { id: 'a', harness: 'codex', session: last, time: new Date(0).toISOString() };
    sessions.take({ ...entry, kind: 'before-tool' });
    sessions.take({ ...entry, kind: 'approval', rules: [], expires: new Date(60_000).toISOString() });
    sessions.take({ ...entry, kind: last });
    sessions.take({ ...entry, kind: 'decision', rules: [], verdict: 'deny', by: 'timeout', approval: 'a' });
  }
  expect(sessions.list(1).map(({ status }) => status)).toEqual(['done', 'idle', 'working']);
});

test('a barred harness gets no text of a worktree that has been removed', async () => {
  const sandbox = useInstalled();
  const worktree = join(sandbox.root, 'worktree');
  sandbox.git(['init']);
  sandbox.git(['commit', '--allow-empty', '-m', 'Start']);
  sandbox.git(['worktree', 'add', worktree]);
  const projects = { [sandbox.project]: { memory: { harnesses: ['claude-code'] } } };
  sandbox.write(sandbox.paths.settings, JSON.stringify({ projects }));
  await sessionIn(sandbox, { cwd: worktree }).prompt('about otters');
  sandbox.git(['worktree', 'remove', worktree]);
  const textsFor = async (env) => (await printedEvents(sandbox, [], { env })).map(({ text }) => text);
  expect([await textsFor({}), await textsFor({ CODEX_THREAD_ID: '1' })]).toEqual([['about otters'], [undefined]]);
});
