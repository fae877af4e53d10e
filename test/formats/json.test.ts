import { expect, test } from 'vitest';
import { openDocument } from '../../src/connectors/formats/document';
import { append, edited, refusal, remove, set } from './support';

const addHub = set(['hub'], { args: ['a'] });

test.for([
  ['tabs', 'json', '{\n\t"a": 1\n}', '{\n\t"a": 1,\n\t"hub": {\n\t\t"args": [\n\t\t\t"a"\n\t\t]\n\t}\n}'],
  ['a minified file', 'json', '{"a":1}', '{"a":1,"hub":{"args":["a"]}}'],
  ['one spaced line', 'json', '{ "a": 1 }\n', '{ "a": 1, "hub": {"args": ["a"]} }\n'],
  ['JSON5 with bare keys and single quotes', 'json5', "{ a: 'b', }", "{ a: 'b', hub: {args: ['a']}, }"],
  ['JSON5 that is plain JSON', 'json5', '{"a": "b"}', '{"a": "b", "hub": {"args": ["a"]}}'],
])('new text follows the style of %s', ([, format, before, after]) => {
  expect(edited(format, before, addHub)).toBe(after);
});

test('no lossy rewrite: big numbers, 1.0, escapes, key order, BOM and CRLF stay', () => {
  const members = '\uFEFF{\r\n    "9": 9007199254740993,\r\n    "1": 1.0,\r\n    "s": "caf\\u00e9\\/"';
  expect(edited('json', `${members}\r\n}`, set(['hub'], 1))).toBe(`${members},\r\n    "hub": 1\r\n}`);
});

test('a new comma goes before a comment, and a trailing comma is copied', () => {
  expect(edited('jsonc', '[\n  1 // one\n]', append([], 2))).toBe('[\n  1, // one\n  2\n]');
  expect(edited('jsonc', '[\n  1,\n  // 3,\n]', append([], 2))).toBe('[\n  1,\n  // 3,\n  2,\n]');
});

test("removal keeps the user's comments above, inside and beside our entry", () => {
  const text = '{\n  "a": 1,\n  // above\n  "hub": {\n    // inside\n    "b": 2\n  } // beside\n}';
  expect(edited('jsonc', text, remove('hub'))).toBe('{\n  "a": 1\n  // above\n  // inside\n  // beside\n}');
});

test.for(['json', 'jsonc', 'json5'])('a blank %s file is an empty object that can be added to', (format) => {
  expect(openDocument(format, ' \n').data).toEqual({});
  expect(edited(format, '', set(['a'], []), append(['a'], 1))).toBe('{\n  "a": [\n    1\n  ]\n}\n');
});

test('a file of comments keeps them above the first value', () => {
  expect(edited('jsonc', '// mine', set(['a'], 1))).toBe('// mine\n{\n  "a": 1\n}');
});

test.for([
  ['json', '{\n  // why\n}', '2: a comment is not allowed in strict JSON'],
  ['json', '{\n  "a": 1,\n}', '2: a trailing comma is not allowed in strict JSON'],
  ['json', '{\n  "a": ["tide-ta', '2: the file is cut off before its end'],
  ['json', '{\n  "a": 1\n\n', '2: the file is cut off before its end'],
  ['json', '{\n  "a": 1\n  "b": 2\n}', '3: a comma is missing'],
  ['json', '{"a": "C:\\Users"}', '1: a string has an invalid escape (a backslash must be written twice)'],
  ['jsonc', '{\n  /* off\n  "a": 1\n}', '2: a comment is never closed'],
  ['jsonc', '[1,,]', '1: a value is expected'],
  ['json5', '{\n  a: [1,\n', '2: the file is cut off, or a bracket, comment or string is never closed'],
])('%s %j is refused with its line and cause', ([format, text, expected]) => {
  expect(refusal(format, text)).toBe(expected);
});
