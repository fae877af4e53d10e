import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { redact } from '../../src/core/text/redact';
import { sanitize } from '../../src/core/text/sanitize';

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
  `ATATT3x${filler(90)}`,
  `sb_secret_${filler(31)}`,
  `eyJ${filler(20)}.eyJ${filler(30)}.${filler(40)}`,
];

describe('secrets captured', () => {
  test.each(TOKENS)('%s is removed wherever it stands', (token) => {
    const edge = fc.constantFrom('', ' ', '\n', '"', "'", '=', ': ', '(', '\\n', '，', '%3D', ':-', '\x1b[31m');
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

  const withValue = (form, value) => expect(redact(form.replace('§', value))).toBe(form.replace('§', '[redacted]'));

  test.each([
    'PASS=§',
    'Server=db;Uid=sa;Pwd=§;',
    "auth: { user: 'app', pass: '§' }",
    'password                = "§"',
    'os.environ["API_KEY"] = "§"',
    'password: str = "§"',
    "define('DB_PASSWORD', '§');",
    '<password>§</password>',
    "CREATE USER app WITH PASSWORD '§';",
    "CREATE USER app IDENTIFIED BY '§';",
    'postgres://app@server:§@db.local/app',
    'app:§@tcp(db:3306)/app',
    'curl https://x \\\n  -u admin:§',
    'mysqladmin -h db \\\n  -p§ ping',
    'sqlcmd -U sa -P §',
    'keytool -list -storepass § -v',
    'echo "§" | docker login -u app --password-stdin',
    'curl -b "session=§" https://x',
    '"args": [\n  "--api-key",\n  "§"\n]',
  ])('a plain word is removed from %j', (form) => withValue(form, 'sunshine'));

  test.each([
    'STRIPE_KEY=§',
    'curl https://x -u §: -v',
    'DB_PASSWORD_PROD=§',
    'Ocp-Apim-Subscription-Key: §',
    'Authorization: §',
    '{\\"Authorization\\": \\"Basic §\\"}',
    '"SecretString": "§"',
    '- name: DB_PASSWORD\n  value: §',
    '{"name": "DB_PASSWORD", "value": "§"}',
    '<add key="ApiKey" value="§" />',
    'password: |\n  §',
    "process.env.JWT_SECRET || '§'",
    'const apiKey = `§`;',
    '**API key:** §',
    'aws configure set aws_secret_access_key §',
    'https://§@github.com/acme/shop',
  ])('a generated value is removed from %j', (form) => withValue(form, '9f8e7d6c5b4a39281706f5e4d3c2b1a0'));

  test.each([
    ['"SessionToken": "§"', filler(100).repeat(9)],
    ['https://aws:§@packages.local/simple', filler(100).repeat(15)],
    ['postgres://app:§@db.local/app', 'ab3/dE6+gH9='],
    ['DB_PASSWORD=§\nDB_USER=app', 'ab&cd;ef'],
    ['{"password": "§"}', 'ab\\"cdef'],
    ['{"Cookie": "§"}', 'sid=abcdef123456'],
    ['https://api.telegram.org/bot§/getMe', `123456789:AA${filler(33)}`],
  ])('the whole value is removed from %j', withValue);

  test('colours do not hide a secret', () => {
    expect(redact('\x1b[1;34m"password"\x1b[0m: \x1b[0;32m"letmein"\x1b[0m')).toBe('"password": "[redacted]"');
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
  '--- PASS: TestParseX509V3 (0.01s)',
  'PWD=/home/dev/app2',
  'echo "$TOKEN" | docker login -u app --password-stdin',
  '\x1b[32mok\x1b[0m',
  "fields = ['password', 'emailAddressConfirmation']",
  'cache_key: 3f786850e387550fdab836ed7e6dc881de23001b',
  'token_id: 3f786850-e387-550f-dab8-36ed7e6dc881',
  'GET /token/3f786850e387550fdab836ed7e6dc881',
  'http://localhost:5173/node_modules/@vite/client',
])('code and prose stay: %s', (text) => {
  expect(redact(text)).toBe(text);
});

test.each(['', 'a'])('shortening cuts no character in two, with %j at both ends', (end) => {
  expect(sanitize(end + '😀'.repeat(3000) + end, 1500)).toMatch(/^a?😀+\n…\n😀+a?$/u);
});
