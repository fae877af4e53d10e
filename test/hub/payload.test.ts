import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HARNESSES } from '../../src/connectors/registry';
import { readHook } from '../../src/hookServer/hooks/hook';
import { readPayload } from '../../src/hookServer/hooks/payload';
import { answerWithoutHub } from '../../src/hookServer/hooks/withoutHub';
import { hookRequest } from '../../src/shims/hookHeader';
import { HubLink } from '../../src/shims/plugins/hubLink';
import { clientOf, useInstalled } from '../support/hooks';
import { useSandbox } from '../support/useSandbox';

const read = (text) => readPayload(Buffer.from(text));
const objects = fc.dictionary(fc.string(), fc.jsonValue());
const DEEP = '['.repeat(100_000) + ']'.repeat(100_000);

test('a whole payload is read as it is, and any start of one is marked and keeps its whole fields', () => {
  fc.assert(
    fc.property(objects, fc.nat(), fc.constantFrom(0, 2), (object, place, indent) => {
      const text = JSON.stringify(object, null, indent);
      expect(read(text)).toEqual({ payload: JSON.parse(text) });
      const cut = read(`{"first":"kept","rest":${text.slice(0, place % (text.length + 1))}`);
      expect(cut).toMatchObject({ payload: { first: 'kept' }, flaw: expect.stringContaining('cut off') });
    }),
  );
});

test('what is too deep is left out and the fields around it stay, but brackets in text are text', () => {
  expect(read(`{"a":1,"b":${DEEP},"c":2}`)).toMatchObject({
    payload: { a: 1, c: 2 },
    flaw: 'is nested deeper than 200 levels',
  });
  expect(read(`{"a":1,"b":${'['.repeat(100_000)}`).payload.a).toBe(1);
  expect(read(`{"a":"\\\\\\"${DEEP}"}`).flaw).toBeUndefined();
  expect(read(`{"a":1,"b":[${'{},'.repeat(300_000)}0]}`).flaw).toBe('has more than 500000 values');
});

test('byte order marks, as PowerShell adds them, are dropped', () => {
  expect(read('\ufeff\ufeff{"a":1}')).toEqual({ payload: { a: 1 } });
});

const guarded = HARNESSES.flatMap(({ id, dialect }) =>
  Object.entries(dialect?.points ?? {}).flatMap(([event, { can }]) => (can.includes('deny') ? [[id, event]] : [])),
);
const requestOf = (harness, event, text) => hookRequest({ harness, event, flags: [], parent: 1 }, Buffer.from(text));

function replyToDanger({ machine, project }, fields = {}) {
  const call = { session_id: 's', cwd: project, tool_name: 'Bash', tool_input: { command: 'rm -rf ~' }, ...fields };
  return answerWithoutHub(machine, requestOf('claude-code', 'PreToolUse', JSON.stringify(call)));
}

test.each(guarded)('a payload that names no tool makes no event at %s %s', (harness, event) => {
  expect(readHook(requestOf(harness, event, '{}')).events).toEqual([]);
});

describe('a guard miss', () => {
  test.each(guarded)('does not follow from a cut or too deep call at %s %s', async (harness, event) => {
    const { machine } = useSandbox();
    for (const text of ['{', '{"tool_input":{"command":"ls', `{"tool_input":{"a":${DEEP}}}`])
      expect(await answerWithoutHub(machine, requestOf(harness, event, text))).toContain('not-judged');
  });

  test.each([
    ['no session', { session_id: undefined }],
    ['a wrongly typed session', { session_id: {} }],
    ['a relative folder', { cwd: 'src' }],
    ['a NUL in its folder', { cwd: '/a\0b' }],
    ['an endless folder', { cwd: '/a'.repeat(100_000) }],
  ])('does not follow from a call with %s', async (_, fields) => {
    expect(await replyToDanger(useSandbox(), fields)).toContain('"deny"');
  });

  test.runIf(process.platform !== 'win32').each([
    ['a folder for HEAD', (box) => box.folder('project/.git/HEAD')],
    ['a pipe for HEAD', (box) => execFileSync('mkfifo', [join(box.folder('project/.git'), 'HEAD')])],
    ['a .git that links to itself', (box) => symlinkSync('.git', join(box.project, '.git'))],
    [
      'settings for a project that cannot be reached',
      (box) => {
        symlinkSync('loop', join(box.root, 'loop'));
        box.write(box.paths.settings, JSON.stringify({ projects: { [join(box.root, 'loop/app')]: {} } }));
      },
    ],
  ])('does not follow from %s', async (_, damage) => {
    const sandbox = useSandbox();
    damage(sandbox);
    expect(await replyToDanger(sandbox)).toContain('"deny"');
  });

  test('does not follow from arguments that a plugin cannot write as JSON', async () => {
    const sandbox = useInstalled();
    await clientOf(sandbox).call('status', {});
    const link = new HubLink(sandbox.machine, 'pi', []);
    const [, event] = guarded.find(([harness]) => harness === 'pi');
    expect(JSON.stringify(await link.send(event, { input: JSON.parse(DEEP) }))).toContain('not-judged');
  });

  test('does not follow from deep arguments inside a string', () => {
    const payload = { sessionId: 's', session_id: 's', cwd: '/', toolName: 'x', tool_name: 'x' };
    const text = JSON.stringify({ ...payload, toolArgs: `{"a":${DEEP}}`, tool_input: `{"a":${DEEP}}` });
    const calls = guarded.flatMap(([harness, event]) => readHook(requestOf(harness, event, text)).events);
    expect(calls.filter(({ tool }) => tool.flaw).length).toBeGreaterThan(0);
    expect(() => JSON.stringify(calls)).not.toThrow();
  });
});
