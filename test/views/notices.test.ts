import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Claims } from '../../src/views/notices/claims';
import { literal } from '../../src/views/ui/literal';
import { useSandbox } from '../support/useSandbox';

const drift = { subject: 'drift:codex', details: 'The Stop hook is missing.' };
const HOUR = 3_600_000;

test('one window gets to announce a notice, and other details are news again', () => {
  const { paths } = useSandbox();
  expect([new Claims(paths).claim(drift), new Claims(paths).claim(drift)]).toEqual([true, false]);
  expect(new Claims(paths).claim({ ...drift, details: 'The server is missing.' })).toBe(true);
});

test('Ignore lasts as long as its subject does', () => {
  const claims = new Claims(useSandbox().paths);
  claims.claim(drift);
  expect(claims.isIgnored(drift)).toBe(false);
  claims.ignore(drift);
  claims.keepOnly([drift.subject], Date.now() + HOUR);
  expect(claims.isIgnored(drift)).toBe(true);
  claims.keepOnly([], Date.now() + HOUR);
  expect(claims.claim(drift)).toBe(true);
});

test('a window that has not seen the drift yet does not release the claim on it', () => {
  const claims = new Claims(useSandbox().paths);
  claims.claim(drift);
  claims.keepOnly([], Date.now() - HOUR);
  expect(claims.isClaimed(drift)).toBe(true);
});

test('no text can become an icon or a link', () => {
  const pieces = fc.constantFrom('$', '(', ')', '[', ']', '\\', '\n', '\u202e', 'bug', 'command:x');
  fc.assert(
    fc.property(fc.string({ unit: pieces }), (text) => {
      expect(literal(text)).not.toMatch(/[$\]]\(|\n/);
    }),
  );
});

test('where no claim can be written, each window still tells of a notice, and only once', () => {
  const sandbox = useSandbox();
  sandbox.write(sandbox.paths.state, 'A file where a folder should be.');
  const claims = new Claims(sandbox.paths);
  expect(claims.claim(drift)).toBe(true);
  claims.keepOnly([drift.subject], Date.now());
  expect([claims.isClaimed(drift), claims.claim(drift)]).toEqual([true, false]);
  claims.keepOnly([], Date.now());
  expect(claims.claim(drift)).toBe(true);
});
