import { expect, test } from 'vitest';
import { openDocument } from '../../src/connectors/formats/document';
import { append, edited, refusal, remove, set } from './support';

const hub = { command: 'sh', env: { A: '1' } };
const SECTIONS = '[servers.hub]\ncommand = "sh"\n\n[servers.hub.env]\nA = "1"\n';

test('a new parent is implicit, and goes with its last table', () => {
  const text = edited('toml', 'id = 9007199254740993\n', set(['servers'], { hub }));
  expect(text).toBe(`id = 9007199254740993\n\n${SECTIONS}`);
  const emptied = openDocument('toml', text).edit([remove('servers', 'hub')]);
  expect(emptied.data).toEqual({ id: 9007199254740993n });
  expect(emptied.edit([remove('servers')]).text).toBe('id = 9007199254740993\n');
});

test.for([
  ['tables', '[servers.a]\n[other]\n', `[servers.a]\n[other]\n\n${SECTIONS}`],
  [
    'dotted keys',
    'servers.a.b = 1\n[t]\n',
    'servers.a.b = 1\nservers.hub.command = "sh"\nservers.hub.env.A = "1"\n[t]\n',
  ],
  [
    'an inline table',
    'servers = { a = 1 } # c\n',
    'servers = { a = 1, hub = { command = "sh", env = { A = "1" } } } # c\n',
  ],
  [
    'a header, with a false one in a string',
    's = """\n[servers.hub]\n"""\n[servers]\n',
    `s = """\n[servers.hub]\n"""\n[servers]\n\n${SECTIONS}`,
  ],
])('no edit breaks the file: a parent written as %s is extended in kind', ([, before, after]) => {
  expect(edited('toml', before, set(['servers', 'hub'], hub))).toBe(after);
});

test("removal finds our sub-tables wherever they are, and leaves others' tables and comments", () => {
  const text =
    'a = 1\n\n[servers.hub]\nb = 1 # mine\n\n# theirs\n[hooks.state]\n\n[servers.hub.env]\nA = "1"\n\n[servers.hubcap]\n';
  expect(edited('toml', text, remove('servers', 'hub'))).toBe(
    'a = 1\n# mine\n\n# theirs\n[hooks.state]\n\n[servers.hubcap]\n',
  );
});

test('a replaced table keeps its place and none of its old keys', () => {
  const text = '[servers.hub]\nurl = "old"\n\n[last]\n';
  expect(edited('toml', text, set(['servers', 'hub'], hub))).toBe(`${SECTIONS}\n[last]\n`);
});

test('a top-level key goes above the first table and below a schema line', () => {
  expect(edited('toml', '#:schema x\n\n# about t\n[t]\n', set(['a'], 1))).toBe('#:schema x\na = 1\n\n# about t\n[t]\n');
});

test('an array of tables gets a new element after the sub-tables of its last', () => {
  const text = '[[h]]\n[h.sub]\n\n[other]\n';
  expect(edited('toml', text, append(['h'], { a: 1 }))).toBe('[[h]]\n[h.sub]\n\n[[h]]\na = 1\n\n[other]\n');
});

test('an edit that the format cannot hold is refused', () => {
  expect(refusal('toml', '[[h]]\n', append(['h'], 1))).toMatch(/^"h" cannot be edited/);
  expect(refusal('toml', '', set(['a'], null))).toBe('TOML has no null');
});

test.for([
  ['[a]\n\n[a]\n', /^3: duplicate key/],
  ['a = 1\nkey = "sk-secret', /^2: .*cut off(?!.*secret)/s],
])('%j is refused with its line and cause', ([text, expected]) => {
  expect(refusal('toml', text)).toMatch(expected);
});
