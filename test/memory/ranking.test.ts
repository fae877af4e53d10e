import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { periodBetween, periodsIn } from '../../src/memory/search/dates';
import { termsOf } from '../../src/memory/search/terms';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { daysAgo, importRecords } from '../support/records';

async function searchIn(records) {
  const sandbox = useInstalled();
  await importRecords(sandbox, records);
  return { sandbox, search: async (...args) => (await sandbox.json(['search', ...args])).map(({ id }) => id) };
}

test('an answer is found by the words of its question', async () => {
  const { search } = await searchIn([
    { id: 'q', session: 'a', kind: 'prompt', text: 'Why does the nightly export stall?' },
    { id: 'tool', session: 'a', kind: 'tool', text: 'Bash ps aux' },
    { id: 'a', session: 'a', kind: 'answer', text: 'A stale lock file in /var/run was never removed.' },
    { id: 'other', session: 'b', kind: 'answer', text: 'The sidebar is blue.' },
  ]);
  expect((await search('nightly export stalls')).sort()).toEqual(['a', 'q']);
});

test('a note outranks chatter, and near-duplicates collapse into the newest', async () => {
  const run = (number) => ({
    id: `run${number}`,
    session: `s${number}`,
    kind: 'tool',
    time: daysAgo(100 - number),
    text: `Bash npm test\nretry suite passed in ${number * 7} ms`,
  });
  const { search } = await searchIn([
    { id: 'note', kind: 'note', time: daysAgo(200), text: 'The retry suite needs Docker.' },
    { id: 'chat', session: 'c', kind: 'prompt', text: 'run the retry suite' },
    ...Array.from({ length: 80 }, (_, number) => run(number + 1)),
  ]);
  expect(await search('retry suite')).toEqual(['note', 'chat', 'run80']);
});

test.each([
  ['says so', 'We switched the session cache from Redis to Memcached.'],
  ['is a note on the same matter', 'The session cache is Memcached.'],
  ['holds no word of the query', 'Memcached replaces Redis, with the same eviction policy.'],
])('a newer decision that %s outranks the one it replaces', async (_how, text) => {
  const { search } = await searchIn([
    {
      id: 'old',
      kind: 'note',
      time: daysAgo(60),
      text: 'The session cache is Redis, with an eviction policy.'.replace(
        text.includes('eviction') ? '' : ', with an eviction policy',
        '',
      ),
    },
    { id: 'new', kind: 'note', time: daysAgo(3), text },
  ]);
  expect(await search('session cache')).toEqual(['new', 'old']);
});

test('a date in the query picks the work of that time', async () => {
  const fix = (id, time) => ({ id, session: id, kind: 'answer', time, text: `Fixed the flaky ${id} upload.` });
  const { search } = await searchIn([
    fix('avatar', '2025-03-12T12:00:00Z'),
    fix('invoice', daysAgo(1)),
    fix('logo', daysAgo(40)),
  ]);
  expect((await search('flaky upload yesterday'))[0]).toBe('invoice');
  expect((await search('flaky upload on 12 March 2025'))[0]).toBe('avatar');
  expect(await search('what happened yesterday?')).toEqual(['invoice']);
});

test.each([
  ['last week', '2026-12-07', '2026-12-14'],
  ['3 days ago', '2026-12-13', '2026-12-14'],
  ['2 weeks and 3 days ago', '2026-11-23', '2026-11-30'],
  ['a couple of days ago', '2026-12-14', '2026-12-15'],
  ['the day before yesterday', '2026-12-14', '2026-12-15'],
  ['2 days after 4 May 2026', '2026-05-06', '2026-05-07'],
  ['on Friday', '2026-12-11', '2026-12-12'],
  ['this morning', '2026-12-16', '2026-12-17'],
  ['last month', '2026-11-01', '2026-12-01'],
  ['in October', '2026-10-01', '2026-11-01'],
  ['2026-02-03', '2026-02-03', '2026-02-04'],
  ['in 2024', '2024-01-01', '2025-01-01'],
])('on a Wednesday in December, "%s" is %s up to %s', (words, ...days) => {
  const [period] = periodsIn(`what broke ${words}`, new Date('2026-12-16T10:00')).periods;
  expect(period).toEqual(days.map((day) => Date.parse(`${day}T00:00`) / 1000));
});

test.each([
  ['Dec 20', 'Jan 2', '2026-12-20T00:00', '2027-01-03T00:00'],
  ['December', 'Jan', '2026-12-01T00:00', '2027-02-01T00:00'],
  ['Jan 1', 'Jan 31', '2027-01-01T00:00', '2027-02-01T00:00'],
  ['May', 'May', '2026-05-01T00:00', '2026-06-01T00:00'],
  ['2026-11', '2026', '2026-11-01T00:00', '2027-01-01T00:00'],
  ['2026-12-20 14:30', 'yesterday 3pm', '2026-12-20T14:30', '2027-01-03T15:00:01'],
  ['2 hours ago', '9:30', '2027-01-04T08:00', '2027-01-04T09:30:01'],
  ['last 3 days', 'today', '2027-01-01T10:00', '2027-01-05T00:00'],
])('on 4 January, since "%s" until "%s" is %s up to %s', (since, until, ...times) => {
  expect(periodBetween(since, until, new Date('2027-01-04T10:00'))).toEqual(times.map((at) => Date.parse(at) / 1000));
});

test.each(['2026-02-30', '2026-13', '1 month'])('"%s" is refused as a filter', (since) => {
  expect(() => periodBetween(since, undefined, new Date())).toThrow('is not a time');
});

test('words that only look like dates name no period', () => {
  for (const text of ['it may fail', 'sleep 5 seconds', 'port 2049', 'keep it for a week']) {
    expect(periodsIn(text, new Date()).periods, text).toEqual([]);
  }
});

test("work on an unmerged branch ranks below the current one's, until it is merged", async () => {
  const sandbox = useInstalled();
  const commit = ['commit', '--allow-empty', '-m', 'Work'];
  for (const args of [['init'], commit, ['switch', '-c', 'spike'], commit, ['switch', 'main']]) sandbox.git(args);
  await importRecords(sandbox, [
    { id: 'main', kind: 'note', branch: 'main', text: 'The importer batches rows and then writes a summary.' },
    { id: 'spike', kind: 'note', branch: 'spike', text: 'The importer streams rows.' },
  ]);
  const best = async () => (await sandbox.json(['search', 'importer rows']))[0].id;
  expect(await best()).toBe('main');
  sandbox.git(['merge', 'spike']);
  await expect.poll(best).toBe('spike');
});

test('any text has the same terms, be its accents composed or decomposed', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 40 }), (text) => {
      expect(termsOf(text.normalize('NFD'))).toEqual(termsOf(text.normalize('NFC')));
    }),
    { numRuns: 1000 },
  );
});

describe('filters', () => {
  test('a file is found, and a repeat collapses, however the accents are encoded', async () => {
    const file = 'docs/résumé.md';
    const tool = { name: 'Edit', action: 'write', outcome: 'ok', files: [file.normalize('NFD')] };
    const { search } = await searchIn([
      { id: 'edit', kind: 'tool', text: 'Edit', tool, time: daysAgo(1) },
      { id: 'named', kind: 'answer', text: `See ${file}`.normalize('NFD'), time: daysAgo(2) },
      ...['NFD', 'NFC'].map((id) => ({ id, session: id, kind: 'answer', text: '연결 풀을 늘렸다'.normalize(id) })),
    ]);
    expect(await search('--file', file)).toEqual(['edit', 'named']);
    expect(await search('연결')).toEqual(['NFC']);
  });

  test('harness, kind, time and file each narrow a search, or list by themselves', async () => {
    const edit = { name: 'Edit', action: 'write', outcome: 'ok', files: ['src/cart/index.ts'] };
    const { sandbox, search } = await searchIn([
      {
        id: 'edit',
        harness: 'codex',
        session: 'a',
        kind: 'tool',
        time: '2026-03-01T12:00:00Z',
        text: 'Edit src/cart/index.ts',
        tool: edit,
      },
      {
        id: 'named',
        harness: 'gemini',
        session: 'b',
        kind: 'answer',
        time: '2026-04-01T12:00:00Z',
        text: 'The total is in `cart/index.ts`.',
      },
      {
        id: 'namesake',
        kind: 'note',
        time: '2026-05-01T12:00:00Z',
        text: 'Never export the cart from src/user/index.ts.',
      },
    ]);
    expect(await search('cart', '--harness', 'codex')).toEqual(['edit']);
    expect(await search('cart', '--kind', 'note')).toEqual(['namesake']);
    expect(await search('cart', '--since', '2026-03-15', '--until', 'April 2026')).toEqual(['named']);
    expect(await search('--file', 'src/cart/index.ts')).toEqual(['named', 'edit']);
    expect(await sandbox.cli(['search', 'cart', '--since', '01/02/2026'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('2027-01-31'),
    });
  });

  test('a personal note holds in every project, and a person can search them all', async () => {
    const sandbox = useInstalled();
    const cwd = sandbox.folder('other');
    await sandbox.cli(['remember', '--personal', 'I indent with tabs.']);
    await sandbox.cli(['remember', 'The linter forbids tabs.']);
    expect(await sessionIn(sandbox, { cwd }).start()).toMatch(/personal note.*I indent with tabs/);
    expect(await sandbox.json(['search', 'tabs'], { cwd })).toMatchObject([{ personal: true }]);
    expect((await sandbox.json(['search', 'linter', '--all-projects'], { cwd }))[0].project).toBe(sandbox.project);

    const caller = { kind: 'mcp', tool: 'memory_search', input: {}, meta: {}, serverFolder: cwd };
    expect(await clientOf(sandbox).call('search', { caller, query: 'linter', limit: 5, allProjects: true })).toEqual(
      [],
    );
  });
});
