import { expect, test } from 'vitest';
import { openDocument } from '../../src/connectors/formats/document';
import { append, edited, refusal, remove, set } from './support';

const hub = { args: ['on', '--x'] };

test.for([
  [
    'indented lists',
    's:\n    a:\n        - 1\n',
    's:\n    a:\n        - 1\n    hub:\n        args:\n            - "on"\n            - "--x"\n',
  ],
  ['unindented lists', 's:\n  a:\n  - 1', 's:\n  a:\n  - 1\n  hub:\n    args:\n    - "on"\n    - "--x"'],
  ['an empty mapping', 's: {}  # c\n', 's:  # c\n  hub:\n    args:\n      - "on"\n      - "--x"\n'],
  ['flow style', 's: {a: 1}\n', 's: {a: 1, hub: { args: [ "on", "--x" ] }}\n'],
])('new text follows %s, and is quoted for YAML 1.1 too', ([, before, after]) => {
  expect(edited('yaml', before, set(['s', 'hub'], hub))).toBe(after);
  expect(edited('yaml', after, remove('s', 'hub'))).toBe(before);
});

test.for(['s:\n  # a: 1\nb: 1.0\n', 's: null  # none yet\n', 's:'])(
  'the null in %j comes back as it was written',
  (text) => {
    const filled = edited('yaml', text, set(['s'], {}), set(['s', 'list'], []), append(['s', 'list'], hub));
    expect(openDocument('yaml', filled).data.s).toEqual({ list: [hub] });
    expect(edited('yaml', filled, remove('s', 'list', 0), remove('s', 'list'), set(['s'], null))).toBe(text);
  },
);

const ANCHORS = 'base: &base\n  env: {A: 1}\nmerged:\n  <<: *base\ncopy: *base\nalone: &unused\n  a: 1\n';

test('anchors, aliases and merge keys are read through, and stay unexpanded', () => {
  const document = openDocument('yaml', ANCHORS).edit([set(['merged', 'b'], 2), set(['alone', 'b'], 2)]);
  expect(document.data.merged).toEqual({ env: { A: 1 }, b: 2 });
  expect(document.text).toBe(`${ANCHORS.replace('*base\n', '*base\n  b: 2\n')}  b: 2\n`);
});

test.for([
  [set(['copy', 'b'], 1), /"copy" is the alias \*base/],
  [set(['base', 'env', 'B'], 1), /"base" holds the anchor &base/],
  [remove('base'), /"base" holds the anchor &base/],
  [set(['merged', 'env', 'B'], 1), /"merged.env" comes from a merge key/],
  [remove('merged', 'env'), /"merged.env" comes from a merge key/],
])('an edit that would reach shared data is refused: %j', ([edit, expected]) => {
  expect(refusal('yaml', ANCHORS, edit)).toMatch(expected);
});

test.for([
  ['a:\n\tb: 1\n', /^2: a tab is used for indentation/],
  ['a: 1\n---\nb: 2\n', /^2: the file holds more than one YAML document/],
  ['a: 1\nb: *gone\n', /^2: Unresolved alias/],
])('%j is refused with its line and cause', ([text, expected]) => {
  expect(refusal('yaml', text)).toMatch(expected);
});

test('aliases that multiply without bound are refused', () => {
  const levels = Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} [*l${n}, *l${n}, *l${n}]\n`);
  expect(refusal('yaml', `l0: &l0 [1]\n${levels.join('')}`)).toMatch(/alias count/);
});
