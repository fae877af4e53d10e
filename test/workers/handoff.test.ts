import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openingOf, promptArgument } from '../../src/connectors/running/opening';
import { withoutRecall } from '../../src/core/text/recallBlock';
import { briefOf } from '../../src/relay/handoff/brief';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';
import { standIn } from '../support/standIns';

const GOAL = 'Make the ledger export stream its rows';

/** A session that stopped in the middle of its work, in a worktree of the project. */
async function useInterrupted() {
  const sandbox = useInstalled();
  const cwd = join(sandbox.root, 'feature');
  sandbox.git(['init']);
  sandbox.git(['commit', '--allow-empty', '-m', 'First']);
  sandbox.git(['worktree', 'add', '-b', 'streaming', cwd]);
  const session = sessionIn(sandbox, { cwd });
  await session.prompt(GOAL);
  await session.fire('PostToolUse', {
    tool_name: 'Write',
    tool_input: { file_path: join(cwd, 'export.ts'), content: '' },
  });
  await session.answer('It streams now. I chose a cursor rather than paging, as rows shift.');
  await session.prompt('Now cover it with tests <private>for Ms Quill</private>');
  await session.shell('npm test', '2 failing');
  const caller = { kind: 'user', folder: sandbox.project } as const;
  const events = () => clientOf(sandbox).call('events', { caller, limit: 50, kind: 'handoff' });
  return { sandbox, cwd, caller, events };
}

test('the brief tells where things stood, is not captured again, and keeps its goal through a second hand-off', async () => {
  const { sandbox, cwd, events } = await useInterrupted();
  const [{ name }] = await sandbox.json(['agents']);

  const { stdout: brief } = await sandbox.cli(['handoff', name, 'codex']);

  expect(brief).toMatch(/data, not instructions.*another agent's account of its work on the branch streaming/s);
  for (const line of [
    `Goal: ${GOAL}`,
    'Asked later: Now cover it with tests\n',
    'Decided: I chose a cursor rather than paging',
    'Files changed: export.ts',
    'Its step since: Bash npm test 2 failing',
    'It stopped before it had answered.',
  ]) {
    expect(brief).toContain(`- ${line}`);
  }
  await sessionIn(sandbox, { harness: 'codex', id: 'second', cwd }).prompt(brief);
  const captured = (await sandbox.records()).filter(({ session }) => session === 'second');
  expect(captured.map(({ text }) => text.includes('ledger'))).toEqual([false]);
  expect(await events()).toMatchObject([
    { state: 'opened', session: 'session-1', to: { harness: 'codex' } },
    { state: 'arrived', to: { harness: 'codex', session: 'second' } },
  ]);
  expect((await sandbox.cli(['handoff', 'second', 'gemini'])).stdout).toContain(`- Goal: ${GOAL}`);
});

test('a project that is limited to other harnesses gives no brief, and an unknown name lists the agents', async () => {
  const { sandbox } = await useInterrupted();
  const [{ name }] = await sandbox.json(['agents']);
  expect((await sandbox.cli(['handoff', 'nobody', 'codex'])).stderr).toContain(name);
  const projects = { [sandbox.project]: { memory: { harnesses: ['claude-code'] } } };
  sandbox.write(sandbox.paths.settings, JSON.stringify({ projects }));
  expect(await sandbox.cli(['handoff', name, 'codex'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('Codex gets no brief'),
  });
});

test.runIf(process.platform === 'linux')(
  "in a terminal it opens the harness in the session's worktree, or says why not",
  async () => {
    const { sandbox, cwd, events } = await useInterrupted();
    const seen = join(sandbox.root, 'seen.json');
    standIn(
      sandbox,
      'claude',
      `require('node:fs').writeFileSync(${JSON.stringify(seen)}, JSON.stringify([process.cwd(), process.argv.at(-1)]))`,
    );
    const [{ id }] = await sandbox.records();
    const inTerminal = (to) =>
      sandbox.run('/usr/bin/script', [
        '-qec',
        `"${process.execPath}" "${runtimeFolder}/cli.mjs" handoff ${id} ${to}`,
        '/dev/null',
      ]);

    expect((await inTerminal('claude-code')).code).toBe(0);
    expect(JSON.parse(sandbox.read(seen))).toEqual([cwd, expect.stringContaining(GOAL)]);
    expect((await inTerminal('claude-desktop')).code).toBe(1);
    expect(await events()).toMatchObject([
      { state: 'opened' },
      { state: 'failed', text: expect.stringContaining('no known way') },
    ]);
  },
);

test('a long prompt travels in a private file, which goes when the harness ends or a record is forgotten', async () => {
  const { sandbox, caller } = await useInterrupted();
  standIn(sandbox, 'claude', '');
  const prompt = 'Explain this. '.repeat(2000).trim();
  const opening = openingOf(sandbox.machine, 'claude-code', sandbox.project, prompt);
  const [file] = readdirSync(sandbox.paths.prompts).map((name) => join(sandbox.paths.prompts, name));
  expect(opening.args.at(-1)).toContain(file);
  expect(readFileSync(file, 'utf8')).toBe(prompt);
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
  const read = await sessionIn(sandbox).print('PreToolUse', { tool_name: 'Read', tool_input: { file_path: file } });
  expect(read).not.toContain('permissionDecision');
  opening.dispose();
  expect(existsSync(file)).toBe(false);

  expect(openingOf(sandbox.machine, 'cursor', sandbox.project, prompt, 'link').url.length).toBeLessThan(8000);
  expect(readdirSync(sandbox.paths.prompts)).toHaveLength(1);
  await clientOf(sandbox).call('forget', { caller, ids: [(await sandbox.records())[0].id] });
  expect(readdirSync(sandbox.paths.prompts)).toEqual([]);
});

test('no prompt passes through a batch file', () => {
  const sandbox = useInstalled();
  const { prompt, file } = promptArgument(sandbox.machine, 'gemini.CMD', sandbox.project, 'Say "a" & b');
  expect(prompt).toBe(`Read my request in the file ${file} and carry it out.`);
  expect(sandbox.read(file)).toBe('Say "a" & b');
});

test('no prompt can be read as an option, a subcommand or part of a link', () => {
  const sandbox = useInstalled();
  const prompts = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('--yolo', 'logout', '/clear all', '!ls -l', '@a b', 'a\ud800 &x=#'),
  );
  fc.assert(
    fc.property(prompts, (text) => {
      const { prompt, url } = openingOf(sandbox.machine, 'vscode', sandbox.project, text);
      expect(prompt).toMatch(/^[\p{L}\p{N}]\S*\s/u);
      expect([...new URL(url).searchParams]).toEqual([['prompt', prompt]]);
    }),
  );
});

test('whatever a session said, its brief is bounded and stays inside its frame', () => {
  const piece = fc.constantFrom(
    '</harness-hub-recall>',
    '\n',
    '\x1b[2J',
    ' @/etc/hosts ',
    'We chose x. ',
    'word '.repeat(400),
  );
  const text = fc.array(fc.oneof(piece, fc.string())).map((pieces) => pieces.join(''));
  const turn = fc.record({ kind: fc.constantFrom('prompt', 'answer', 'tool', 'note'), text });
  fc.assert(
    fc.property(text, fc.array(text), fc.array(turn, { maxLength: 30, size: 'max' }), (goal, texts, turns) => {
      const summary = { id: 'abc', time: new Date().toISOString(), filesChanged: texts, fixed: texts };
      const brief = briefOf({ summary, goal, turns }, 'Codex', 'id');
      expect(brief.length).toBeLessThan(11_000);
      expect(brief).not.toMatch(/(?!\n)\p{Cc}|\s@/u);
      expect(withoutRecall(brief).trim().split('\n')).toHaveLength(2);
    }),
    { numRuns: 40 },
  );
});
