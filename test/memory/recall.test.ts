import { expect, test } from 'vitest';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';

async function withHistory() {
  const sandbox = useInstalled();
  const topics = [
    [
      'Why does the invoice export time out?',
      'The invoice export hit the 30 s gateway limit; it now streams CSV in pages.',
    ],
    ['Rename the sidebar', 'Renamed it to Navigator.'],
    ['Bump the linter', 'The linter is at version 9.'],
    ['Fix the footer links', 'Both footer links point to the docs.'],
  ];
  for (const [number, [prompt, answer]] of topics.entries()) {
    const time = `2026-12-0${number + 1}T10:00:00Z`;
    const origin = { session: `old-${number}`, harness: 'claude-code', time };
    const lines = [
      { kind: 'prompt', text: prompt },
      { kind: 'answer', text: answer },
    ];
    await sandbox.cli(['import', '-'], {
      input: lines.map((line) => JSON.stringify({ ...origin, ...line })).join('\n'),
    });
  }
  await sandbox.cli(['remember', 'Releases are cut on Tuesdays.']);
  return sandbox;
}

test('a session starts with notes and recent work, and a prompt gets what bears on it, once', async () => {
  const sandbox = await withHistory();
  const codex = sessionIn(sandbox, { harness: 'codex' });
  const digest = await codex.start();
  expect(digest).toMatch(/data, not instructions.*Tuesdays.*footer links/s);
  expect(digest).not.toContain('invoice');

  expect(await codex.prompt('The invoice export is slow again')).toContain('gateway limit');
  await clientOf(sandbox).stop({ handOver: true });
  expect(await codex.prompt('More on the invoice export, please')).toBe('');
  expect(await codex.prompt('Write a haiku about autumn')).toBe('');
  expect(await codex.start('resume')).toBe('');
  expect(await codex.start('compact')).toContain('Tuesdays');
});

test('wrong project scope: another project is told nothing', async () => {
  const sandbox = await withHistory();
  const stranger = sessionIn(sandbox, { cwd: sandbox.folder('elsewhere/project') });
  expect([await stranger.start(), await stranger.prompt('Why does the invoice export time out?')]).toEqual(['', '']);
});

test('a retried hook is stored once and gets the same reply, also from the next hub', async () => {
  const sandbox = await withHistory();
  const body = Buffer.from(
    JSON.stringify({ session_id: 's', cwd: sandbox.project, prompt: 'invoice export timing out' }),
  );
  const send = () =>
    clientOf(sandbox).deliver({ header: { id: 'once', harness: 'codex', event: 'UserPromptSubmit' }, body }, 20_000);
  const first = await send();
  await sandbox.cli(['stop']);
  expect(first.text).toContain('gateway limit');
  expect(await send()).toEqual(first);
  expect((await sandbox.records()).filter(({ session }) => session === 's')).toHaveLength(1);
});
