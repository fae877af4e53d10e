import { describe, expect, test } from 'vitest';
import { openDocument } from '../../src/connectors/formats/document';
import { append, edited, refusal, remove, set } from './support';

const JSON_TEXT = '{\n  "a": 1,\n  "b": {\n    "list": [\n      1,\n      2\n    ]\n  }\n}\n';
const FILES = [
  { format: 'json', text: JSON_TEXT, lines: [2, 3, 6] },
  { format: 'jsonc', text: `// c\n${JSON_TEXT}`, lines: [3, 4, 7] },
  { format: 'json5', text: JSON_TEXT, lines: [2, 3, 6] },
  { format: 'toml', text: 'a = 1\n\n[b]\nlist = [\n  1,\n  2,\n]\n', lines: [1, 3, 6] },
  { format: 'yaml', text: 'a: 1\nb:\n  list:\n    - 1\n    - 2\n', lines: [1, 2, 5] },
];

describe.for(FILES)('$format', ({ format, text, lines }) => {
  test('a path gives its line, or that of its nearest ancestor', () => {
    const document = openDocument(format, `\uFEFF${text}`);
    expect([['a'], ['b', 'absent', 0], ['b', 'list', 1]].map(document.lineOf)).toEqual(lines);
  });

  test('__proto__ is a key like any other', () => {
    const { data } = openDocument(format, text).edit([set(['__proto__'], {}), set(['__proto__', 'polluted'], true)]);
    expect(Object.entries(data).at(-1)).toEqual(['__proto__', { polluted: true }]);
    expect([data.polluted, {}.polluted]).toEqual([undefined, undefined]);
  });

  test('an edit must fit the data, but removing what is absent does nothing', () => {
    expect(refusal(format, text, set(['a', 'b'], 1))).toBe('there is no place for "a.b"');
    expect(refusal(format, text, append(['b'], 1))).toBe('"b" is not a list');
    expect(edited(format, text, remove('absent', 'toString'))).toBe(text);
  });

  test('no clobbered config: a merge conflict and UTF-16 are named as such', () => {
    const conflicted = `\n<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> laptop\n`;
    expect(refusal(format, conflicted)).toBe('2: a merge conflict marker was left in the file');
    expect(refusal(format, Buffer.from(`\uFEFF${text}`, 'utf16le').toString())).toMatch(/UTF-16/);
  });

  test.for([201, 50_000])('%i levels of nesting are refused', (levels) => {
    const nested = '['.repeat(levels) + ']'.repeat(levels);
    expect(refusal(format, format === 'toml' ? `a = ${nested}` : nested)).toMatch(/^1: .*nested/);
  });
});

test.for(['json', 'jsonc', 'json5', 'yaml'])('a duplicate key in %s stops only an edit that meets it', (format) => {
  const text = '{"a": {},\n "a": {}}';
  expect(refusal(format, text, set(['a', 'b'], 1))).toBe('2: duplicate key "a"');
  expect(openDocument(format, text).edit([set(['b'], 1)]).data).toEqual({ a: {}, b: 1 });
});

test('a file past the size limit is refused', () => {
  expect(refusal('toml', '#'.repeat(10_000_001))).toBe('1: the file is larger than the limit of 10 MB');
});

test.each([
  ['toml', 'a = 1\nb =\u00a02\n', 2, 'no-break space'],
  ['yaml', 'a: 1\nb:\u00a02\nc: 3\n', 2, 'no-break space'],
  ['json', '{\n  \u201ca\u201d: 1\n}', 2, 'curly quote'],
  ['toml', 'a = 1\rb = 2\r', 1, 'CR alone'],
  ['jsonc', '```json\n{}\n```\n', 1, 'code fence'],
] as const)('what pasting did to %s is named: %j', (format, text, line, cause) => {
  expect(() => openDocument(format, text)).toThrow(
    expect.objectContaining({ line, message: expect.stringContaining(cause) }),
  );
});
