import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { redact } from '../../src/core/text/redact';

// Made-up values, joined here so that no scanner takes this file for a leak.
const filler = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(5).slice(0, length);
const TOKENS = [
  `sk-ant-api03-${filler(60)}`,
  `sk-proj-${filler(48)}`,
  `ghp_${filler(36)}`,
  `github_pat_${filler(70)}`,
  `glpat-${filler(20)}`,
  `AKIA${filler(16).toUpperCase()}`,
  `AIza${filler(35)}`,
  `xoxb-123456789012-${filler(24)}`,
  `sk_live_${filler(24)}`,
  `npm_${filler(36)}`,
  `hf_${filler(34)}`,
  `eyJ${filler(20)}.eyJ${filler(30)}.${filler(40)}`,
];

describe('secrets captured', () => {
  test.each(TOKENS)('%s is removed wherever it stands', (token) => {
    const edge = fc.constantFrom('', ' ', '\n', '"', "'", '=', ': ', '(', '\\n', '，');
    fc.assert(
      fc.property(fc.lorem(), edge, edge, fc.lorem(), (before, left, right, after) => {
        expect(redact(`${before} ${left}${token}${right} ${after}`)).not.toContain(token.slice(-12));
      }),
    );
  });

  test.each([
    ['DATABASE_URL=postgres://app:s3cr3t@pw@db.local/app', 'DATABASE_URL=postgres://app:[redacted]@db.local/app'],
    ['redis://:hunter2@cache:6379', 'redis://:[redacted]@cache:6379'],
    ['export DB_PASSWORD=sunshine', 'export DB_PASSWORD=[redacted]'],
    ['SESSION_SECRET=keyboard.cat', 'SESSION_SECRET=[redacted]'],
    [`aws_secret_access_key = ${filler(20)}/${filler(19)}`, 'aws_secret_access_key = [redacted]'],
    ['{"apiKey": "abc def"}', '{"apiKey": "[redacted]"}'],
    ['{\\"password\\":\\"letmein\\"}', '{\\"password\\":\\"[redacted]\\"}'],
    ['  password: letmein\n  user: app', '  password: [redacted]\n  user: app'],
    ["curl -H 'Authorization: Bearer abcdef123456' x", "curl -H 'Authorization: Bearer [redacted]' x"],
    ['curl -u admin:letmein https://x', 'curl -u admin:[redacted] https://x'],
    ['mysql -u root -pletmein app', 'mysql -u root -p[redacted] app'],
    ['tool login --password letmein1', 'tool login --password [redacted]'],
    ['the password is Tr0ub4dor&3.', 'the password is [redacted].'],
    ['https://x/cb?access_token=a1b2c3d4e5&state=1', 'https://x/cb?access_token=[redacted]&state=1'],
    [`a\n-----BEGIN RSA PRIVATE KEY-----\n${filler(64)}\n-----END RSA PRIVATE KEY-----\nb`, 'a\n[redacted]\nb'],
    [`-----BEGIN OPENSSH PRIVATE KEY-----\n${filler(64)}`, '[redacted]'],
  ])('%j', (text, expected) => {
    expect(redact(text)).toBe(expected);
    expect(redact(expected)).toBe(expected);
  });
});

test.each([
  'const token = await lexer.next();',
  'password: string;',
  'apiKey: process.env.API_KEY,',
  'const secret = readSecret(path)',
  'TOKEN=$(gh auth token)',
  'API_KEY=${API_KEY}',
  'max_tokens: 4096',
  'Unexpected token: identifier',
  'The token is expired, and the password is required.',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'git clone https://example.com:8443/a/b@c.git',
  'pip install sk-learn-compatible-estimators',
  'tests pass: 12, fail: 0',
])('code and prose stay: %s', (text) => {
  expect(redact(text)).toBe(text);
});
