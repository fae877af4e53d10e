import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openDocument } from '../../src/connectors/formats/document';
import { ConfigSyntaxError } from '../../src/connectors/formats/format';
import { arbitraryFile, arbitraryValue } from './arbitraryFiles';
import { append, edited, remove, set } from './support';

const RUNS = { numRuns: 300 };

function placesIn(value, path = []) {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  const below = children.flatMap(([key, item]) => placesIn(item, [...path, Array.isArray(value) ? Number(key) : key]));
  return [{ path, value }, ...below];
}

const at = (data, path) => path.reduce((value, key) => value[key], data);
const notesIn = (text) => (text.match(/note\d+/g) ?? []).sort();

/** An edit that adds `value` to one of the document's containers, and the path that it will have. */
function addition(document, choice, value, key = 'hub') {
  const containers = placesIn(document.data).filter(({ value }) => typeof value === 'object' && value !== null);
  const { path, value: container } = containers[choice % containers.length];
  if (Array.isArray(container)) return { edit: append(path, value), path: [...path, container.length] };
  return { edit: set([...path, key], value), path: [...path, key] };
}

describe.for(['json', 'jsonc', 'json5', 'toml', 'yaml'])('%s', (format) => {
  const file = arbitraryFile(format);
  // A TOML array of tables can take only tables, and the product adds nothing else to one.
  const entry = arbitraryValue(format).map((value) => ({ value }));

  test('removing what was added gives back every byte', () => {
    fc.assert(
      fc.property(file, fc.nat(), entry, fc.boolean(), (text, choice, wrapped, unwrap) => {
        const document = openDocument(format, text);
        const isMember = addition(document, choice, 0).edit.kind === 'set';
        const value = unwrap && isMember ? wrapped.value : wrapped;
        const { edit, path } = addition(document, choice, value);
        const added = document.edit([edit]);
        expect(at(openDocument(format, added.text).data, path)).toEqual(value);
        if (text.includes('\r\n')) expect(added.text).not.toMatch(/(?<!\r)\n/);
        expect(edited(format, added.text, remove(...path))).toBe(text);
      }),
      RUNS,
    );
  });

  test('two additions can be removed in the order in which they were made', () => {
    fc.assert(
      fc.property(file, fc.nat(), entry, (text, choice, value) => {
        const document = openDocument(format, text);
        const [first, second] = [addition(document, choice, value), addition(document, choice, value, 'later')];
        const both = document.edit([first.edit, second.edit]);
        expect(both.edit([remove(...first.path), remove(...second.path)]).text).toBe(text);
      }),
      RUNS,
    );
  });

  test('additions to any containers give the same text together as one by one', () => {
    fc.assert(
      fc.property(file, fc.array(fc.nat(), { maxLength: 4 }), entry, (text, choices, value) => {
        const document = openDocument(format, text);
        const edits = choices.map((choice, index) => addition(document, choice, value, `hub${index}`).edit);
        expect(document.edit(edits).text).toBe(edits.reduce((each, edit) => each.edit([edit]), document).text);
      }),
    );
  });

  test('any value can be replaced or removed, and no comment goes with it', () => {
    fc.assert(
      fc.property(file, fc.nat(), entry, (text, choice, value) => {
        const document = openDocument(format, text);
        const places = placesIn(document.data).slice(1);
        fc.pre(places.length > 0);
        const { path } = places[choice % places.length];
        const replaced = document.edit([set(path, value)]);
        expect(at(replaced.data, path)).toEqual(value);
        expect(notesIn(replaced.text)).toEqual(notesIn(text));
        const removed = document.edit([remove(...path)]);
        expect(placesIn(removed.data).length).toBeLessThan(places.length + 1);
        expect(notesIn(removed.text)).toEqual(notesIn(text));
      }),
      RUNS,
    );
  });

  test('a damaged file is read or refused with a line that it has, and never crashes the parser', () => {
    fc.assert(
      fc.property(file, fc.nat(), fc.nat(5), fc.string({ maxLength: 2 }), (text, where, length, junk) => {
        const offset = where % (text.length + 1);
        const damaged = text.slice(0, offset) + junk + (length === 5 ? '' : text.slice(offset + length));
        let line: number;
        try {
          line = openDocument(format, damaged).lineOf(['hooks', 0]);
        } catch (error) {
          if (!(error instanceof ConfigSyntaxError)) throw error;
          line = error.line;
        }
        expect(line).toBeGreaterThanOrEqual(1);
        expect(line).toBeLessThanOrEqual(damaged.split('\n').length);
      }),
      RUNS,
    );
  });
});
