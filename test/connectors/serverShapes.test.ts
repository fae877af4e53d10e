import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Disk, realFiles } from '../../src/connectors/disk/disk';
import { openDocument } from '../../src/connectors/formats/document';
import { Draft } from '../../src/connectors/planning/draft';
import { HARNESSES } from '../../src/connectors/registry';
import { differences } from '../../src/connectors/servers/definition';
import { placesOf } from '../../src/connectors/servers/inventory';
import { readEntry } from '../../src/connectors/servers/readEntry';
import { Inexpressible } from '../../src/connectors/servers/values';
import { writeEntry } from '../../src/connectors/servers/writeEntry';
import { install } from '../support/standIns';
import { useHome } from './homes';

const variable = fc.constantFrom('TOKEN', 'API_KEY', 'dir_2');
const text = fc.oneof(
  fc.string({ minLength: 1, unit: 'grapheme' }),
  fc.constantFrom('$A', '${A}', '{env:A}', 'a"\\\n'),
);
const value = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(text) },
  fc.tuple(fc.record({ variable })),
  fc.tuple(fc.constant('Bearer '), fc.record({ variable })),
  fc.tuple(fc.record({ variable, fallback: fc.constantFrom('', 'x y') }), fc.constant('/data')),
);
const named = fc.uniqueArray(fc.tuple(fc.oneof(variable, fc.constant('Authorization')), value), {
  selector: ([name]) => name,
  maxLength: 2,
});
const definitions = fc
  .oneof(
    fc.record({ transport: fc.constant('stdio'), words: fc.array(value, { minLength: 1, maxLength: 3 }), named }),
    fc.record({ transport: fc.constantFrom('http', 'sse'), words: fc.tuple(value), named }),
  )
  .map((definition) => structuredClone(definition));

/** What a harness understands after the server was written into its file. Undefined if it was refused. */
function through({ file, shape }, definition) {
  try {
    const { text } = openDocument(file.format, '').edit([
      { kind: 'set', path: ['s'], value: writeEntry(definition, shape) },
    ]);
    return readEntry(openDocument(file.format, text).data['s' as never], shape).definition;
  } catch (error) {
    if (error instanceof Inexpressible) return undefined;
    throw error;
  }
}

test('a copy between any two registered shapes keeps its meaning there and back, or is refused', () => {
  const home = useHome();
  const draft = new Draft(home.machine, new Disk(realFiles));
  const all = HARNESSES.flatMap((harness) =>
    [undefined, home.project].flatMap((root) => placesOf(draft, harness, root)),
  );
  const lists = [...new Map(all.map(({ list }) => [JSON.stringify([list.file.format, list.shape]), list])).values()];
  for (const [from, to] of lists.flatMap((a) => lists.map((b) => [a, b]))) {
    let copied = 0;
    const property = fc.property(definitions, (definition) => {
      const source = through(from, definition);
      const there = source && through(to, source);
      if (!there) return;
      copied++;
      expect([differences(definition, source), differences(source, there)]).toEqual([[], []]);
      // A target that does not say the transport cannot hand it back.
      const back = through(from, { ...there, transport: there.isGuess ? source.transport : there.transport });
      expect(differences(source, back)).toEqual([]);
    });
    fc.assert(property, { numRuns: 40 });
    expect(copied).toBeGreaterThan(0);
  }
});

test('a plain local server can be copied into every harness that has no obstacle, and all copies agree', () => {
  const entry = { command: 'npx', args: ['-y', 'files-mcp', 'my folder'], env: { LEVEL: 'debug' } };
  const home = useHome({ '.claude/settings.json': {}, '.claude.json': { mcpServers: { files: entry } } });
  const draft = new Draft(home.machine, new Disk(realFiles));
  for (const harness of HARNESSES) {
    install(home, harness);
    home.connectors.connect(harness.id);
  }
  const open = HARNESSES.filter(
    (harness) => placesOf(draft.another(), harness, undefined)[0]?.list.obstacle === undefined,
  );
  const to = open.map(({ id }) => id);
  home.connectors.copyServer({ name: 'files', to, projects: [] });
  for (const { id } of HARNESSES) home.connectors.uninstall(id);
  const { servers, unreadable } = home.connectors.servers([]);
  expect([servers.map(({ name, differences }) => [name, differences]), unreadable]).toEqual([[['files', []]], []]);
  expect(servers[0].copies.map(({ harness }) => harness)).toEqual(expect.arrayContaining(to));
});
