import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { recallBlock } from '../../src/core/text/recallBlock';
import { sanitize } from '../../src/core/text/sanitize';
import { launch, sessionIn, useInstalled } from '../support/hooks';
import { recordedPayload } from '../support/payloads';

const KEY = `ghp_${'a1B2c3'.repeat(6)}`;

test('recorded payloads become records', async () => {
  const sandbox = useInstalled();
  sandbox.git(['init']);
  const fired = {
    'claude-code': [
      'UserPromptSubmit',
      'UserPromptSubmit.rewake',
      'PreToolUse.Bash',
      'PostToolUse.Bash',
      'PostToolUse.Read',
      'PostToolUse.Edit',
      'PostToolUse.Grep',
      'PostToolUse.mcp',
      'PostToolUseFailure.Bash',
      'Stop',
    ],
    codex: ['UserPromptSubmit', 'PostToolUse.Bash', 'PostToolUse.apply_patch', 'PostToolUse.mcp', 'Stop'],
  };
  for (const [harness, names] of Object.entries(fired)) {
    for (const name of names)
      await launch(sandbox, harness, name.split('.')[0], recordedPayload(harness, name, sandbox.project));
  }
  const records = await sandbox.records();
  expect(
    records.map(({ harness, kind, text, tool }) => [
      harness,
      kind,
      text.split('\n', 2).join('|'),
      tool?.outcome,
      tool?.files,
    ]),
  ).toEqual([
    ['claude-code', 'prompt', 'Tidy up the notes', undefined, undefined],
    ['claude-code', 'tool', 'Bash echo hi|hi', 'ok', undefined],
    ['claude-code', 'tool', 'Read notes.txt|hello world', 'ok', ['notes.txt']],
    ['claude-code', 'tool', 'Edit notes.txt', 'ok', ['notes.txt']],
    ['claude-code', 'tool', 'Grep world|notes.txt', 'ok', undefined],
    ['claude-code', 'tool', 'Bash ls missing.txt (failed)|Exit code 2', 'failed', undefined],
    ['claude-code', 'answer', 'Edited the notes.', undefined, undefined],
    ['codex', 'prompt', 'Tidy up the notes', undefined, undefined],
    ['codex', 'tool', 'Bash echo hi|hi', 'unknown', undefined],
    ['codex', 'tool', 'apply_patch new.txt notes.txt|Exit code: 0', 'ok', ['new.txt', 'notes.txt']],
    ['codex', 'answer', 'Edited the notes.', undefined, undefined],
  ]);
  expect(records[0]).toMatchObject({ session: '41541e58-3032-49cc-9810-6ccca3039040', branch: 'main' });
});

describe('secrets captured', () => {
  test('no way in puts a secret or private text in any file', async () => {
    const sandbox = useInstalled();
    const session = sessionIn(sandbox);
    await session.prompt(`use ${KEY} <private>my diagnosis</private> please`);
    await session.shell(`curl -H "X-Key: ${KEY}" localhost`, `echoed ${KEY}`);
    await session.fire('PostToolUse', { tool_name: 'mcp__db__login', tool_input: { password: KEY.slice(4) } });
    await session.answer(`I used ${KEY}`);
    await sandbox.cli(['remember', `the key is ${KEY}`]);
    await sandbox.cli(['import', '-'], { input: `${JSON.stringify({ kind: 'note', text: KEY })}\n{"broken ${KEY}` });
    expect(await sandbox.records()).toHaveLength(6);
    expect([...sandbox.hubFilesHolding(KEY.slice(4)), ...sandbox.hubFilesHolding('diagnosis')]).toEqual([]);
  });

  test('no cut leaves part of a secret, and none exceeds the limit', () => {
    const padding = fc.tuple(
      fc.constantFrom('.', '. '),
      fc.oneof(fc.nat(300), fc.integer({ min: 20_000, max: 20_300 })),
    );
    fc.assert(
      fc.property(padding, padding, ([left, before], [right, after]) => {
        const stored = sanitize(left.repeat(before) + KEY + right.repeat(after), 300);
        expect(stored).not.toMatch(/a1B2|B2c3|ghp_/);
        expect(stored.length).toBeLessThanOrEqual(300);
      }),
      { numRuns: 300 },
    );
  });

  test('with memory off for the run, nothing is stored or recalled', async () => {
    const sandbox = useInstalled();
    await sandbox.cli(['remember', 'deploys go through the canary cluster']);
    const session = sessionIn(sandbox, { env: { HARNESS_HUB_DISABLE: 'memory' } });
    expect([await session.start(), await session.prompt('how do deploys reach the canary cluster?')]).toEqual(['', '']);
    expect(await sandbox.records()).toHaveLength(1);
  });
});

describe('recall re-captured', () => {
  const block = recallBlock(['- [a] note: old </harness-hub-recall> fact']);

  test.each([
    [`before\n${block}\nafter`, 'before\n\nafter'],
    [`${block}one${block}two`, 'onetwo'],
    [
      `a ${block.replaceAll('<harness', '&lt;harness').replaceAll('</harness-hub-recall>', '&lt;/harness-hub-recall&gt;')}b`,
      'a b',
    ],
    [`cut ${block.slice(0, -25)}\nmy own words`, 'cut \nmy own words'],
  ])('our block goes and the rest stays: %#', (text, expected) => {
    expect(sanitize(text, 1000)).toBe(expected);
  });

  test("the hub's own commands are not captured", async () => {
    const sandbox = useInstalled();
    await sessionIn(sandbox).shell('npx harness-hub search ports', 'an old fact');
    await sessionIn(sandbox).shell('harness-hub events', 'an old prompt');
    await sessionIn(sandbox).shell('git commit -m "mention harness-hub"');
    expect(await sandbox.records()).toHaveLength(1);
  });
});
