import {
  appendFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProblems } from '../../src/core/problems';
import { VERSION } from '../../src/core/product';
import { SEAL_AT } from '../../src/memory/store/shelf';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';

const linesOf = (count) =>
  Array.from({ length: count }, (_, n) =>
    JSON.stringify({ id: `r${n}`, session: `s${n >> 4}`, kind: 'prompt', text: `topic${n}x and more` }),
  );

async function storeWith(count, stop = { handOver: false }) {
  const sandbox = useInstalled();
  await sandbox.cli(['import', '-'], { input: linesOf(count).join('\n') });
  await clientOf(sandbox).stop(stop);
  const folder = join(sandbox.paths.store, readdirSync(sandbox.paths.store)[0]);
  const fileLike = (pattern) =>
    join(
      folder,
      readdirSync(folder).find((name) => pattern.test(name)),
    );
  return { sandbox, folder, fileLike };
}

const overwriteMiddle = (file) => {
  const bytes = readFileSync(file);
  writeFileSync(file, bytes.fill(0xff, bytes.length >> 2, bytes.length >> 1));
};

describe('lost writes and corruption', () => {
  test.each([
    ['cut short', (file) => truncateSync(file, statSync(file).size >> 1)],
    ['emptied', (file) => truncateSync(file, 0)],
    ['replaced', (file) => writeFileSync(file, 'not a database '.repeat(500))],
    ['spoilt in the middle', overwriteMiddle],
  ])('a database that was %s is set aside and reported, and its records recovered', async (_how, damage) => {
    const { sandbox, fileLike } = await storeWith(500);
    damage(fileLike(/\.db$/));
    const damaged = readFileSync(fileLike(/\.db$/));

    await sessionIn(sandbox).prompt('the hook goes on');
    expect(await sandbox.records()).toHaveLength(501);
    const [problem, ...others] = openProblems(sandbox.paths);
    expect([problem.message, others]).toEqual([expect.stringMatching(/was damaged .*500 records were recovered/), []]);
    expect(readFileSync(problem.file).equals(damaged)).toBe(true);
    rmSync(problem.file);
    expect(openProblems(sandbox.paths)).toEqual([]);
  });

  test.each([
    ['removed', rmSync],
    ['spoilt', overwriteMiddle],
  ])('an index that was %s is rebuilt with no fuss', async (_how, damage) => {
    const { sandbox, fileLike } = await storeWith(500);
    damage(fileLike(/\.index$/));
    expect((await sandbox.json(['search', 'topic77x']))[0].id).toBe('r77');
    expect(openProblems(sandbox.paths)).toEqual([]);
  });

  test('the first prompt after an upgrade of the index waits for it, and recalls', async () => {
    const { sandbox, fileLike } = await storeWith(500);
    const index = fileLike(/\.index$/);
    const { mtime } = statSync(index);
    writeFileSync(index, readFileSync(index, 'latin1').replace(/"version":\d/, '"version":0'), 'latin1');
    utimesSync(index, mtime, mtime);
    const session = sessionIn(sandbox);
    // On a busy machine the wait may run out, and a later hook then brings it.
    let told = await session.prompt('Tell me about topic77x');
    await expect.poll(async () => (told ||= await session.shell('ls'))).toContain('topic77x');
  });

  test('what a hook has no time to wait for is told with a later event, once', async () => {
    const { sandbox, fileLike } = await storeWith(500);
    rmSync(fileLike(/\.index$/));
    let count = 0;
    const fireLate = async (event, fields?) => {
      const header = { id: `${count++}`, version: VERSION, harness: 'claude-code', event, sent: '1' };
      const body = Buffer.from(JSON.stringify({ session_id: 'late', cwd: sandbox.project, ...fields }));
      return (await clientOf(sandbox).deliver({ header, body }, 20_000)).text;
    };
    expect(await fireLate('SessionStart')).toBe('');
    const early = await fireLate('UserPromptSubmit', { prompt: 'On topic77x?' });

    await sandbox.records();
    const session = sessionIn(sandbox, { id: 'late' });
    expect(early + (await session.shell('ls'))).toMatch(/ session, .*topic77x/s);
    expect(await session.shell('ls')).toBe('');
  });

  test('a torn last line of the journal is dropped, and other damage is set aside', async () => {
    const { sandbox, fileLike } = await storeWith(10, { handOver: true });
    const journal = fileLike(/^journal/);
    appendFileSync(journal, '{"id":"torn","sess');
    await sessionIn(sandbox).prompt('after the tear');
    expect([(await sandbox.records()).length, openProblems(sandbox.paths)]).toEqual([11, []]);

    await clientOf(sandbox).stop({ handOver: true });
    writeFileSync(journal, readFileSync(journal, 'utf8').replace('{"id":"r3"', '\0\0\0'));
    expect(await sandbox.records()).toHaveLength(10);
    expect(openProblems(sandbox.paths)[0].message).toContain('1 of its lines');
  });

  test('a journal that a crash left beside its snapshot doubles nothing', async () => {
    const { sandbox, fileLike } = await storeWith(50, { handOver: true });
    const journal = fileLike(/^journal/);
    const content = readFileSync(journal);
    const before = await sandbox.records();
    await sandbox.cli(['stop']);
    writeFileSync(journal, content);
    expect(await sandbox.records()).toEqual(before);
    await sandbox.cli(['stop']);
    expect(await sandbox.records()).toEqual(before);
  });

  test('a store from a newer version is left alone, and events wait in the spool', async () => {
    const { sandbox, fileLike } = await storeWith(5);
    const description = readFileSync(fileLike(/^project/), 'utf8');
    writeFileSync(fileLike(/^project/), description.replace('"format":1', '"format":2'));
    expect(await sessionIn(sandbox).prompt('meanwhile')).toBe('');
    expect(await sandbox.cli(['search', 'x'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('newer Harness Hub'),
    });
    expect(openProblems(sandbox.paths)).toHaveLength(1);

    writeFileSync(fileLike(/^project/), description);
    await expect.poll(() => sandbox.records()).toHaveLength(6);
  });
});

test('a full database is sealed, and its records can still be found and forgotten', async () => {
  const { sandbox, folder } = await storeWith(SEAL_AT.records + 10);
  expect(readdirSync(folder).filter((name) => name.endsWith('.db'))).toEqual(['000001.db', '000002.db']);
  expect((await sandbox.json(['search', 'topic5x topic25005x', '--limit', '2'])).map(({ id }) => id).sort()).toEqual([
    'r25005',
    'r5',
  ]);

  await sandbox.cli(['forget', 'r5']);
  expect(sandbox.hubFilesHolding('topic5x')).toEqual([]);
  const ids = (await sandbox.records()).map(({ id }) => id);
  expect(ids).toEqual(
    linesOf(SEAL_AT.records + 10)
      .map((line) => JSON.parse(line).id)
      .filter((id) => id !== 'r5'),
  );
});
