import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sessionIn, useInstalled } from '../support/hooks';

const asInput = (records) => ({ input: records.map((record) => JSON.stringify(record)).join('\n') });

describe('search that fails on real text', () => {
  test('finds code, accents and unspaced scripts, and takes every query literally', async () => {
    const sandbox = useInstalled();
    const cases = {
      'raise retryBudget in src/net/http_client.ts': ['retry budget', 'retry_budget', 'HttpClient', 'http_client.ts'],
      "TypeError: Cannot read properties of undefined (reading 'map')": ['"TypeError: (reading* -map AND NEAR('],
      'Le café de Łódź est fermé': ['CAFE ferme', 'lodz'],
      数据库连接池的超时是三十秒: ['连接池', '超时'],
      デプロイは毎週火曜日に行います: ['デプロイ', '火曜日'],
      '캐시는 레디스에 저장합니다': ['레디스', '캐시'],
    };
    await sandbox.cli(['import', '-'], asInput(Object.keys(cases).map((text) => ({ kind: 'note', text }))));
    for (const [text, queries] of Object.entries(cases)) {
      for (const query of queries) expect((await sandbox.json(['search', query]))[0]?.text, query).toBe(text);
    }
    expect(await sandbox.json(['search', '*"%'])).toEqual([]);
  });
});

test('forgetting removes the text from every file, and an import does not bring it back', async () => {
  const sandbox = useInstalled();
  const { id } = await sandbox.json(['remember', 'the codename is bluefinch']);
  expect(await sessionIn(sandbox).start()).toContain('bluefinch');
  const exported = await sandbox.records();
  await sandbox.cli(['stop']);

  expect(await sandbox.cli(['forget', id, 'nosuchid'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nosuchid'),
  });
  expect(sandbox.hubFilesHolding('bluefinch')).toEqual([]);
  expect(await sandbox.json(['import', '-'], asInput(exported))).toMatchObject({ added: 0 });
});

test('export then import loses nothing and adds nothing twice', async () => {
  const sandbox = useInstalled();
  sandbox.git(['init']);
  await sessionIn(sandbox).prompt('line one\nline two \u0000 🙂');
  await sessionIn(sandbox).shell('npm test', 'long output '.repeat(1000));
  const records = await sandbox.records();
  const cwd = sandbox.folder('other');
  expect(await sandbox.json(['import', '-'], { cwd, ...asInput(records) })).toMatchObject({ added: 2 });
  expect(await sandbox.json(['import', '-'], { cwd, ...asInput(records) })).toMatchObject({ added: 0, duplicates: 2 });
  expect(await sandbox.records(cwd)).toEqual(records);
});

test('import names each bad line and takes the rest, also where ids clash', async () => {
  const sandbox = useInstalled();
  const lines = [
    '\ufeff{"id":1,"kind":"note","text":"first"}',
    '',
    '{"id":1,"kind":"note","text":"second","time":"2026-05-01T12:00:00+02:00"}',
    '{"kind":"note","text":"third","time":"01/02/2026"}',
    '{"kind":"memo","text":"fourth"}',
    '{"kind":"note"',
  ];
  const { code, stderr } = await sandbox.cli(['import', sandbox.write('records.jsonl', lines.join('\r\n'))]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/line 4: time.*line 5: kind.*line 6: not valid JSON.*3 lines/s),
  ]);
  expect(await sandbox.records()).toMatchObject([{ id: '1' }, { text: 'second', time: '2026-05-01T10:00:00.000Z' }]);
});

test('stored text cannot steer the terminal, and bad usage exits with 2', async () => {
  const sandbox = useInstalled();
  await sandbox.cli(['remember', 'colour \u001b[31m red']);
  expect((await sandbox.cli(['search', 'colour'])).stdout).toContain('colour [31m red');
  for (const args of [['search'], ['search', 'x', '--limit', '0'], ['nonsense']])
    expect((await sandbox.cli(args)).code).toBe(2);
});

test('an import names a line whose text or ids it would garble, and takes the rest', async () => {
  const sandbox = useInstalled();
  const note = '{"kind": "note", "text": "café à"}\n';
  const file = join(sandbox.project, 'records.jsonl');
  const lines = [
    Buffer.from('\ufeff{"kind": "note", "text": "déjà \ufffd", "time": "2026-12-01 10:00:00.5+01"}\n'),
    Buffer.from(note, 'latin1'),
    Buffer.from('{"kind": "prompt", "text": "a", "session": 1234567890123456789}\n'),
    Buffer.from(`\ufeff${note}`, 'utf16le'),
  ];
  writeFileSync(file, Buffer.concat(lines));
  const { code, stderr } = await sandbox.cli(['import', file]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/line 2: not UTF-8.*line 4: not UTF-8.*line 3: session: .*in quotes/s);
  expect(await sandbox.records()).toMatchObject([{ text: 'déjà \ufffd', time: '2026-12-01T09:00:00.500Z' }]);
});

test('status tells of invalid settings before any hook has read them, and not once they are mended', async () => {
  const sandbox = useInstalled();
  sandbox.write(sandbox.paths.settings, '{"memory": {"enabled": no}}');
  expect((await sandbox.json(['status'])).problems).toMatchObject([{ subject: 'settings' }]);
  sandbox.write(sandbox.paths.settings, '{"memory": {"enabled": false}}');
  expect((await sandbox.json(['status'])).problems).toEqual([]);
});
