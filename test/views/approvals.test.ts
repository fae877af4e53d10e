import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { mergeSettings } from '../../src/core/settings/settings';
import { UNKNOWN } from '../../src/core/shell/value';
import { Policy } from '../../src/guard/policy/policy';
import { choicesFor, questionText, toastText } from '../../src/views/guard/guardText';
import { ToastQueue } from '../../src/views/guard/toastQueue';
import { revealed } from '../../src/views/ui/literal';

const finding = { rule: 'marker', verdict: 'ask', reason: 'It leaves a marker.', saferWay: '', subject: 'marker' };
const question = (fields = {}) => ({
  id: 'e1/approval',
  harness: 'codex',
  project: '/work/shop/.git',
  cwd: '/work/shop',
  tool: { name: 'Bash', action: 'shell' },
  expires: new Date().toISOString(),
  call: 'touch marker',
  findings: [finding],
  ...fields,
});
const pieces = fc.constantFrom('$(', ')', '[', '](', 'command:x', '\n', '\u202e', '\u200d', 'x'.repeat(90));

afterEach(() => vi.useRealTimers());

test("an agent's text cannot add a link or icon to a notification, join ours, or push anything out of it", () => {
  const text = fc.string({ unit: pieces, maxLength: 30 });
  fc.assert(
    fc.property(text, text, text, (call, name, subject) => {
      const findings = [{ ...finding, reason: subject, subject }];
      const toast = toastText(question({ call, harness: name, project: name, tool: { name }, findings }));
      expect(toast.match(/\[[^\]]+\]\(/g)).toEqual([expect.stringMatching(/^\[this call( \(cut short here\))?\]\($/)]);
      expect(toast).not.toMatch(/\$\(|\u202e|\u200d/);
      expect(toast.length).toBeLessThan(1000);
    }),
  );
});

test('a notification says when it does not show the whole call, and the document does show it', () => {
  const call = `ls${' '.repeat(500)}; touch marker`;
  expect(toastText(question())).not.toContain('cut short');
  expect(toastText(question({ call }))).toContain('cut short');
  expect(questionText(question({ call })).endsWith(call)).toBe(true);
});

test('hidden, direction and look-alike space characters are spelled out, and other text is left alone', () => {
  expect(revealed('a\u202e\u200b\u00a0\r\x1b\u{e0041}\ufe0f\u3164')).toBe(
    'a⟨U+202E⟩⟨U+200B⟩⟨U+00A0⟩⟨U+000D⟩⟨U+001B⟩⟨U+E0041⟩⟨U+FE0F⟩⟨U+3164⟩',
  );
  expect(revealed('café 日本語\n\t🙂')).toBe('café 日本語\n\t🙂');
});

test("a harness's own permission request has no Always", () => {
  const own = question({ findings: [] });
  expect(choicesFor(own).map(({ title }) => title)).toEqual(['Allow Once', 'Deny']);
  expect(toastText(own)).not.toContain('Always');
});

test('nor has a call that was not judged, or whose subject is partly unknown and not only cut', () => {
  const policy = new Policy(mergeSettings([]).guard, []);
  const offersAlways = (rule, about) => {
    const asked = question({ findings: [finding, policy.finding(rule, about)] });
    return /Always/.test(
      [...choicesFor(asked).map(({ title }) => title), toastText(asked), questionText(asked)].join(),
    );
  };
  expect(offersAlways('not-judged', 'it is too long')).toBe(false);
  expect(offersAlways('run-download', UNKNOWN)).toBe(false);
  expect(offersAlways('force-push', `git push --force origin ${UNKNOWN}`)).toBe(false);
  expect(offersAlways('force-push', `git push --force origin ${'topic '.repeat(100)}`)).toBe(true);
});

test('a burst of questions shows two and a pointer to the rest, which follow unless they were answered', async () => {
  vi.useFakeTimers();
  const shown = [];
  const close = {};
  const queue = new ToastQueue({
    question: ({ id }) => {
      shown.push(id);
      return new Promise((resolve) => (close[id] = resolve));
    },
    overflow: () => shown.push('more'),
  });
  for (const id of 'abcde') queue.add(question({ id }));
  await vi.advanceTimersByTimeAsync(800);
  expect(shown).toEqual(['a']);
  await vi.runAllTimersAsync();
  expect(shown).toEqual(['a', 'b', 'more']);
  queue.keepOnly(new Set('ade'));
  close.a();
  await vi.runAllTimersAsync();
  expect(shown).toEqual(['a', 'b', 'more', 'd', 'e']);
});
