// Connecting and uninstalling, on generated files of every format.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openDocument } from '../../src/connectors/formats/document';
import { codex } from '../../src/connectors/harnesses/codex';
import { allowRules, hooks, server, skill } from '../../src/connectors/parts';
import { arbitraryFile } from '../formats/arbitraryFiles';
import { snapshot, useHome } from './homes';

const FILE = '.tool/config';

function useTool(format, files = {}) {
  const parts = (site) => {
    const file = { path: site.inRoot('config'), format };
    return [
      hooks({ ...site, hooks: site.hooks.slice(0, 2) }, file, { grouped: true }),
      server(file, ['a', 'servers'], site.server),
      ...allowRules(file, ['x-y'], (tool) => tool),
      ...skill(site, site.inRoot('skills')),
      ...skill(site, site.inRoot('copied', 'skills'), { copy: true }),
    ];
  };
  const tool = { ...codex, id: 'tool', wiring: { root: (host) => host.inHome('.tool'), parts } };
  return useHome(files, { harnesses: [tool] });
}

/** Every scalar with its path. A null is a container that is yet to be filled. */
function valuesIn(value, path = '') {
  if (typeof value !== 'object') return [`${path}=${JSON.stringify(value)}`];
  return Object.entries(value ?? {}).flatMap(([key, item]) => valuesIn(item, `${path}/${JSON.stringify(key)}`));
}

const fits = (value, isList) => value == null || (typeof value === 'object' && Array.isArray(value) === isList);

describe.each(['json', 'jsonc', 'json5', 'toml', 'yaml'])('a lossy rewrite of %s', (format) => {
  test('never happens: data and comments stay, a rerun writes nothing, and uninstall restores every byte', () => {
    const home = useTool(format);
    const property = fc.property(arbitraryFile(format), fc.boolean(), (text, losesOriginal) => {
      const { data } = openDocument(format, text);
      home.write(FILE, text);
      const before = home.snapshot();
      if (!(fits(data.hooks, false) && fits(data.a, false) && fits(data['x-y'], true))) {
        expect(() => home.connectors.connect('tool')).toThrow(/config:\d+: .* should be a/);
      } else {
        home.connectors.connect('tool');
        const written = home.read(FILE);
        expect(valuesIn(openDocument(format, written).data)).toEqual(expect.arrayContaining(valuesIn(data)));
        expect(written.match(/note\d+/g)?.sort()).toEqual(text.match(/note\d+/g)?.sort());
        const connected = snapshot(home.home);
        expect([home.connectors.connect('tool').changes, snapshot(home.home)]).toEqual([[], connected]);

        // Without the kept original our entries are spliced out, which may respell a null.
        const hasNull = [data.hooks, data.a, data['x-y']].includes(null);
        if (losesOriginal && !hasNull) rmSync(home.paths.backups, { recursive: true });
        home.connectors.uninstall('tool');
      }
      expect(home.snapshot()).toEqual(before);
    });
    fc.assert(property, { numRuns: 60 });
  });
});

test.each([
  ['a tab for an indent', 'a: 1\nhooks:\n\tStop: []\n', 3],
  ['line ends of CR alone', '# mine\rhooks: {}\r', 1],
  ['a key that comes twice', 'a: {}\nb: 1\na: {}\n', 3],
  ['a second document', 'b: 1\n---\nc: 2\n', 2],
  ['an alias of nothing', 'b: 1\nc: *nowhere\n', 2],
  ['a list in place of a map', 'b: 1\nhooks: [one]\n', 2],
  ['a container that is an alias', 'b: &shared {}\nc: 1\nhooks: *shared\n', 3],
  ['a container that another key shares', 'c: 1\nhooks: &shared {}\nb: *shared\n', 2],
])('YAML with %s is refused with its line', (_, text, line) => {
  const home = useTool('yaml', { [FILE]: text });
  expect(() => home.connectors.connect('tool')).toThrow(`config:${line}: `);
  expect(home.read(FILE)).toBe(text);
});

test('a kept original that a power cut emptied is not given back', () => {
  const home = useTool('json', { [FILE]: '{"model": "opus"}' });
  home.connectors.connect('tool');
  const folder = join(home.paths.backups, 'originals');
  for (const name of readdirSync(folder)) home.write(join(folder, name), '');
  home.connectors.uninstall('tool');
  expect(home.read(FILE)).toBe('{"model": "opus"}');
});
