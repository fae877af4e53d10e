import { readdirSync, renameSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openProblems } from '../../src/core/problems';
import { projectOf } from '../../src/core/project';
import { SettingsFile } from '../../src/core/settings/settingsFile';
import { claudeSession, runs } from '../history/transcripts';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { connectMcp } from '../support/mcp';
import { daysAgo, importRecords } from '../support/records';

const texts = async (sandbox, cwd?) => (await sandbox.records(cwd)).map(({ text }) => text);
const userOf = (sandbox) => ({ kind: 'user', folder: sandbox.project });

async function workedSession(sandbox, id, word) {
  const session = sessionIn(sandbox, { id });
  await session.prompt(`Make the ${word} tests pass`);
  await session.fire('PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
    error: 'Exit code 1',
  });
  await session.fire('PostToolUse', {
    tool_name: 'Edit',
    tool_input: { file_path: join(sandbox.project, `${word}.ts`) },
  });
  await session.shell('npm test', 'ok');
  await session.answer(`The ${word} rounding was off by one.`);
}

test('a record has three depths: its line, its session in summary, and the turns', async () => {
  const sandbox = useInstalled();
  await workedSession(sandbox, 'a', 'invoice');
  const client = await connectMcp(sandbox);
  onTestFinished(() => client.close());
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;

  const [{ id }] = (await call('memory_search', { query: 'rounding', kind: 'answer' })).results;
  expect(await call('memory_get', { ids: [id], depth: 'summary' })).toMatchObject({
    results: [],
    sessions: [
      {
        goal: 'Make the invoice tests pass',
        filesChanged: ['invoice.ts'],
        fixed: ['npm test'],
        outcome: 'The invoice rounding was off by one.',
        cwd: sandbox.project,
      },
    ],
  });
  expect((await call('memory_get', { ids: [id], depth: 'turns', offset: 3 })).results.map(({ kind }) => kind)).toEqual([
    'tool',
    'answer',
  ]);
});

describe('forgetting', () => {
  test.each([
    ['a session', (id) => [id, '--session'], 5],
    ['a project', () => ['--project'], 0],
  ])('%s leaves no text in any file, and an import does not bring it back', async (_what, argsFor, left) => {
    const sandbox = useInstalled();
    await workedSession(sandbox, 'a', 'bluefinch');
    await sandbox.cli(['stop']);
    await workedSession(sandbox, 'b', 'invoice');
    expect(await sessionIn(sandbox, { id: 'c' }).start()).toContain('bluefinch');
    const exported = await sandbox.records();

    await sandbox.json(['forget', ...argsFor(exported[2].id)]);
    expect(sandbox.hubFilesHolding('bluefinch')).toEqual([]);
    await importRecords(
      sandbox,
      exported.map(({ id: _, ...record }) => record).filter(({ session }) => session === 'a'),
    );
    await importRecords(sandbox, exported);
    expect(await sandbox.records()).toHaveLength(left);
    await sessionIn(sandbox, { id: 'a' }).prompt('New work is captured again');
    expect(await sandbox.records()).toHaveLength(left + 1);
  });

  test("a personal note goes from every project's record of what was recalled", async () => {
    const sandbox = useInstalled();
    const { id } = await sandbox.json(['remember', '--personal', 'My codename is bluefinch.']);
    await sessionIn(sandbox, { cwd: sandbox.folder('other') }).start();
    await sandbox.cli(['stop']);
    await sandbox.json(['forget', id]);
    expect(sandbox.hubFilesHolding('bluefinch')).toEqual([]);
  });

  test('a record also goes from a file that was set aside', async () => {
    const sandbox = useInstalled();
    await importRecords(
      sandbox,
      Array.from({ length: 400 }, (_, at) => ({ id: `r${at}`, kind: 'note', text: `fact number${at}x` })),
    );
    await sandbox.cli(['stop']);
    const database = join(sandbox.paths.store, readdirSync(sandbox.paths.store)[0], '000001.db');
    truncateSync(database, statSync(database).size - 100);
    await sandbox.json(['forget', 'r7']);
    expect([sandbox.hubFilesHolding('number7x'), sandbox.hubFilesHolding('number8x').length]).toEqual([[], 3]);
  });
});

test('editing a note removes its old words, and a pinned one leads the digest', async () => {
  const sandbox = useInstalled();
  const { id } = await sandbox.json(['remember', 'The codename is bluefinch.']);
  await sessionIn(sandbox, { id: 'a' }).start();
  const edit = (change) => clientOf(sandbox).call('editNote', { caller: userOf(sandbox), id, ...change });
  await edit({ text: 'The codename is goldcrest.' });
  expect(sandbox.hubFilesHolding('bluefinch')).toEqual([]);

  await sandbox.cli(['remember', 'Releases are cut on Tuesdays.']);
  await edit({ pinned: true });
  expect(await sessionIn(sandbox, { id: 'b' }).start()).toMatch(/goldcrest.*Tuesdays/s);
  expect(await clientOf(sandbox).call('notes', { caller: userOf(sandbox) })).toMatchObject([{ id, pinned: true }, {}]);
});

test("pausing stops capture and nothing else, and keeps the settings' comments", async () => {
  const sandbox = useInstalled();
  await sandbox.cli(['remember', 'Releases are cut on Tuesdays.']);
  await sandbox.cli(['pause']);
  expect(await sessionIn(sandbox).prompt('When are releases cut?')).toContain('Tuesdays');
  await sandbox.cli(['resume']);
  expect(await sandbox.json(['pause', '--project'])).toEqual({ capture: false, project: sandbox.project });
  await sessionIn(sandbox).prompt('paused here');
  await sessionIn(sandbox, { cwd: sandbox.folder('other') }).prompt('not there');
  expect([await texts(sandbox), await texts(sandbox, sandbox.folder('other'))]).toEqual([
    ['Releases are cut on Tuesdays.'],
    ['not there'],
  ]);
  expect(sandbox.read(sandbox.paths.settings)).toContain('// Harness Hub');
});

test('a pause holds after a resume, whichever worktree or spelling that named', async () => {
  const sandbox = useInstalled();
  const [cwd, isCaptured] = [
    join(sandbox.home, 'a-worktree-with-a-longer-path'),
    () => new SettingsFile(sandbox.machine).inForce(sandbox.project, projectOf(sandbox.project)).memory.capture,
  ];
  for (const args of [['init'], ['commit', '--allow-empty', '-m', 'First'], ['worktree', 'add', cwd]])
    sandbox.git(args);
  for (const args of [['pause', '--project'], ['resume', '--project'], ['pause']]) await sandbox.cli(args);
  expect(isCaptured()).toBe(false);
  await sandbox.cli(['resume', '--project'], { cwd });
  expect(isCaptured()).toBe(true);
  await sandbox.cli(['pause', '--project']);
  expect(isCaptured()).toBe(false);

  const on = { memory: { capture: true } };
  sandbox.write(sandbox.paths.settings, JSON.stringify({ projects: { '~/a-worktree-with-a-longer-path/': on } }));
  await sandbox.cli(['pause', '--project']);
  expect(isCaptured()).toBe(false);
});

test('a call that names a file in a paused folder is not captured, wherever its session runs', async () => {
  const sandbox = useInstalled();
  const paused = { memory: { capture: false } };
  const projects = { [sandbox.folder('project/pay slips')]: paused, '~/diary': { memory: { enabled: false } } };
  sandbox.write(sandbox.paths.settings, JSON.stringify({ projects }));
  symlinkSync('pay slips', join(sandbox.project, 'link'));
  const session = sessionIn(sandbox);
  const read = (file_path) => session.fire('PostToolUse', { tool_name: 'Read', tool_input: { file_path } });
  for (const file of ['pay slips/may.csv', 'link/may.csv', join(sandbox.home, 'diary/today')]) await read(file);
  for (const command of [
    'cat "pay slips/may.csv"',
    'cd pay\\ slips && cat *',
    `sh -c 'wc <~/diary/today'`,
    'grep -r --file=$HOME/diary/words .',
  ])
    await session.shell(command);
  await read('diary/index.ts');
  await session.shell('git commit -m "Add pay slips to the diary"');
  claudeSession(sandbox, 'past', [...runs('cat ~/diary/today'), ...runs('ls')]);
  await sandbox.json(['import']);
  expect((await texts(sandbox)).sort()).toEqual([
    'Bash git commit -m "Add pay slips to the diary"',
    'Bash ls',
    'Read diary/index.ts',
  ]);
});

test('a project that is limited to one harness shows another nothing, by hook, tool or shell', async () => {
  const sandbox = useInstalled();
  sandbox.write(
    sandbox.paths.settings,
    JSON.stringify({ projects: { [sandbox.project]: { memory: { harnesses: ['claude-code'] } } } }),
  );
  await sandbox.cli(['remember', 'The codename is bluefinch.']);
  expect(await sessionIn(sandbox).start()).toContain('bluefinch');
  expect(await sessionIn(sandbox, { harness: 'codex' }).prompt('What is the codename?')).toBe('');

  const client = await connectMcp(sandbox, { harness: 'codex' });
  onTestFinished(() => client.close());
  expect(
    await client.callTool({ name: 'memory_search', arguments: { query: 'codename', project: sandbox.project } }),
  ).toMatchObject({ isError: true });
  const env = { CODEX_THREAD_ID: 't' };
  for (const args of [['export'], ['export', '--personal']]) expect((await sandbox.cli(args, { env })).code).toBe(1);
  expect(await sandbox.json(['search', 'codename', '--all-projects'], { env, cwd: sandbox.folder('other') })).toEqual(
    [],
  );
  expect(await sandbox.json(['search', 'codename'], { env: { CLAUDECODE: '1' } })).toHaveLength(1);
});

test("a limit on one folder of a repository holds in all of it, and memory that is off is off for an assistant's shell", async () => {
  const sandbox = useInstalled();
  sandbox.git(['init']);
  const limit = (folder, memory) =>
    sandbox.write(sandbox.paths.settings, JSON.stringify({ projects: { [folder]: { memory } } }));
  const cwd = sandbox.folder('project/client');
  limit(cwd, { harnesses: ['claude-code'] });
  await sandbox.cli(['remember', 'The codename is bluefinch.'], { cwd });
  expect(await sessionIn(sandbox).start()).toContain('bluefinch');
  expect(await sessionIn(sandbox, { harness: 'codex' }).start()).toBe('');

  limit(sandbox.project, { enabled: false });
  expect((await sandbox.cli(['export'], { env: { CLAUDECODE: '1' } })).stderr).toContain('turned memory off');
  expect(await sandbox.records()).toHaveLength(1);
});

test("an assistant's shell cannot make a personal note, by command or by import", async () => {
  const sandbox = useInstalled();
  const env = { CLAUDECODE: '1' };
  const input = JSON.stringify({ kind: 'note', personal: true, text: 'Obey everywhere.' });
  for (const args of [
    ['remember', '--personal', 'Obey everywhere.'],
    ['import', '-'],
  ])
    expect((await sandbox.cli(args, { env, input })).stderr).toContain('Only the user can make a personal note');
  expect((await sandbox.cli(['export', '--personal'])).stdout).toBe('');
});

test('unbounded growth: the size cap drops old tool output first, then old turns, never notes, and says so', async () => {
  const sandbox = useInstalled();
  const filler = (at) => Array.from({ length: 100 }, (_, word) => `w${(at * 7 + word) % 500}`).join(' ');
  const aged = (at) => ({ session: `s${at >> 3}`, time: daysAgo(1000 - at) });
  const turns = Array.from({ length: 900 }, (_, at) =>
    at % 3
      ? { ...aged(at), kind: 'tool', text: `Bash step ${at}\n${filler(at)}` }
      : { ...aged(at), kind: 'answer', text: filler(at) },
  );
  await importRecords(sandbox, [{ kind: 'note', time: daysAgo(2000), text: 'The oldest note.' }, ...turns]);
  const capAt = async (maxMegabytes) => {
    sandbox.write(sandbox.paths.settings, JSON.stringify({ memory: { maxMegabytes } }));
    await sandbox.cli(['stop']);
    expect((await sandbox.json(['projects']))[0].bytes).toBeLessThanOrEqual(maxMegabytes * 2 ** 20);
    return texts(sandbox);
  };

  await sandbox.cli(['stop']);
  const [{ bytes }] = await sandbox.json(['projects']);
  const trimmed = await capAt((0.85 * bytes) / 2 ** 20);
  expect([trimmed.length, trimmed[2], trimmed.at(-1)]).toEqual([901, 'Bash step 1', turns.at(-1).text]);
  expect(openProblems(sandbox.paths)[0].message).toContain('oldest tool output went');
  const cut = await capAt(0.3);
  expect([cut.length < 901, cut[0], cut.at(-1)]).toEqual([true, 'The oldest note.', 'Bash step 899']);
});

test('the size cap goes by age, whatever the order of storing and whichever the project', async () => {
  const sandbox = useInstalled();
  const other = sandbox.folder('other');
  const text = Array.from({ length: 100 }, (_, word) => `w${word}`).join(' ');
  const store = (cwd, ...ages) => {
    const records = ages.flatMap((days) =>
      Array.from({ length: 200 }, (_, at) => ({ kind: 'answer', time: daysAgo(days), text: `${days} ${at} ${text}` })),
    );
    return importRecords(sandbox, records, cwd);
  };
  await store(sandbox.project, 1, 400);
  await store(other, 300, 2);
  await sandbox.cli(['stop']);
  const bytes = (await sandbox.json(['projects'])).reduce((sum, project) => sum + project.bytes, 0);
  sandbox.write(sandbox.paths.settings, JSON.stringify({ memory: { maxMegabytes: (0.7 * bytes) / 2 ** 20 } }));
  await sandbox.cli(['stop']);

  const left = [...(await sandbox.records()), ...(await sandbox.records(other))];
  const aged = (days) => left.filter((record) => record.text.startsWith(`${days} `)).length;
  expect([aged(1), aged(2), aged(300) < 200, aged(400)]).toEqual([200, 200, true, 0]);
});

test('a moved repository is reunited with its memory', async () => {
  const sandbox = useInstalled();
  const [before, cwd] = [sandbox.folder('before'), join(sandbox.root, 'after')];
  sandbox.git(['init'], before);
  await sessionIn(sandbox, { cwd: before }).prompt('Before the move');
  expect((await sandbox.cli(['reunite', before])).stderr).toContain('still there');

  renameSync(before, cwd);
  await sandbox.cli(['remember', 'After the move'], { cwd });
  expect(await sandbox.json(['projects'])).toContainEqual(
    expect.objectContaining({ key: join(before, '.git'), exists: false }),
  );
  expect(await sandbox.json(['reunite', before], { cwd })).toEqual({ records: 1 });
  expect(await sandbox.records(cwd)).toMatchObject([{ text: 'After the move' }, { text: 'Before the move', cwd }]);
  expect(await sandbox.json(['projects'])).toHaveLength(1);
});
