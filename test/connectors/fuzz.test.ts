import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPatch } from '../../src/connectors/dialects/patchText';
import { Disk, realFiles } from '../../src/connectors/disk/disk';
import { importsFile } from '../../src/connectors/instructions/imports';
import { posixQuoted, wordsOf } from '../../src/connectors/launchers/shellLines';
import { Draft } from '../../src/connectors/planning/draft';
import { setExcluded } from '../../src/connectors/project/git';
import { useHome } from './homes';

const jumbleOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: 'max' }).map((all) => all.join(''));

const draftIn = ({ machine }) => new Draft(machine, new Disk(realFiles));

test('quoted words come back as they were', () => {
  const word = jumbleOf("'", '"', '\\', ' ', '\n', '#', ';', '$(', ')', '|', 'é', 'a');
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(wordsOf(words.map(posixQuoted).join(' '))).toEqual(words);
    }),
  );
});

test('an import is seen above any Markdown, and never inside a fence', () => {
  const home = useHome({ 'AGENTS.md': 'Use tabs.' });
  const imports = (text) => importsFile(draftIn(home), home.at('CLAUDE.md'), text, home.at('AGENTS.md'));
  const markdown = jumbleOf(
    '`',
    '~~~',
    '<!--',
    '-->',
    '\n',
    '\r\n',
    '    ',
    '- ',
    '@',
    '@..',
    '@~/',
    '*',
    '\\ ',
    '\0',
    'a',
  );
  fc.assert(
    fc.property(markdown, (text) => {
      expect(imports(`@AGENTS.md\n${text}`)).toBe(true);
      expect(imports(`${'`'.repeat(30)}\n${text}\n@AGENTS.md\n`)).toBe(false);
    }),
  );
});

test("our lines go into any of git's exclude files once, and come out byte for byte", () => {
  const home = useHome();
  const text = jumbleOf('\xef\xbb\xbf', '\xff', '\r\n', '\n', '# ', '/a', '$&', ' ');
  const name = jumbleOf('a', 'é', ' ', '*', '[', '$&', "$'").map((rest) => `.${rest}`);
  const file = join(home.project, 'info', 'exclude');
  fc.assert(
    fc.property(text, name, (before, excluded) => {
      home.write(file, Buffer.from(before, 'latin1'));
      const after = (isExcluded) => {
        const draft = draftIn(home);
        setExcluded(draft, home.project, excluded, isExcluded);
        home.write(file, Buffer.from(draft.bytes(file), 'latin1'));
        return draft.bytes(file);
      };
      const once = after(true);
      expect([once === before, after(true), after(false)]).toEqual([false, once, before]);
    }),
  );
});

test('no jumble in a patch hides a file that it names', () => {
  const jumble = jumbleOf(
    '*** Update File: a',
    '*** Move to: b',
    '*** Add File: ',
    '***',
    '@@',
    '+',
    '-',
    ' ',
    '\n',
    '\r\n',
  );
  fc.assert(
    fc.property(jumble, (text) => {
      expect(readPatch(`${text}\n*** Delete File: .env\n${text}`).paths).toContain('.env');
    }),
  );
});

test("a server's entry of any shape is listed, and no variable's or header's value with it", () => {
  const SECRET = 'swordfish';
  const home = useHome({ '.claude/settings.json': {} });
  const values = fc.dictionary(fc.string(), fc.constantFrom(SECRET, [SECRET], `\${A:-${SECRET}}`, `Bearer ${SECRET}`));
  const anything = fc.oneof(
    fc.constantFrom('x', 'http', 'sse', 'https://example.com/${A}'),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const keys = ['command', 'args', 'url', 'type', 'transport', 'cwd', 'tools', 'name', 'enabled'];
  const fields = { ...Object.fromEntries(keys.map((key) => [key, anything])), env: values, headers: values };
  fc.assert(
    fc.property(fc.record(fields, { requiredKeys: [] }), (entry) => {
      home.write('.claude.json', JSON.stringify({ mcpServers: { s: entry } }));
      const inventory = home.connectors.servers([]);
      expect(inventory).toMatchObject({ servers: [{ name: 's' }], unreadable: [] });
      expect(JSON.stringify(inventory)).not.toContain(SECRET);
    }),
  );
});
