import { chmodSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findBlock, withBlock, withoutBlock } from '../../src/connectors/instructions/block';
import { CONFIG, onWindows, SETTINGS, snapshot, useHome } from './homes';

const OWN = '# Mine\n\nBe brief.\n';

function useProject(files) {
  const home = useHome({ [SETTINGS]: {}, [CONFIG]: '' });
  const { connectors, project: root } = home;
  const write = (name, text) => home.write(join(root, name), text);
  for (const [name, text] of Object.entries({ 'AGENTS.md': 'Use tabs.\n', ...files })) write(name, text);
  connectors.connect('claude-code');
  return {
    home,
    connectors,
    root,
    write,
    read: (name) => home.read(join(root, name)),
    sync: (options?) => connectors.sync(root, options),
    states: () => connectors.instructions(root).map(({ state }) => state),
  };
}

test('AGENTS.md is copied below the hand-written text, follows edits, and goes on uninstall', () => {
  const { connectors, root, read, write, sync, states } = useProject({ 'CLAUDE.md': OWN });
  expect([states(), connectors.isSynced(root), read('CLAUDE.md')]).toEqual([['stale'], false, OWN]);
  sync();
  expect(read('CLAUDE.md')).toMatch(
    /^# Mine\n\nBe brief.\n\n<!-- managed-by=harness-hub .*do not edit.*\n\nUse tabs.\n/,
  );
  expect([states(), connectors.isSynced(root), sync().changes]).toEqual([['synced'], true, []]);

  write('CLAUDE.md', `${read('CLAUDE.md')}Below.\n`);
  write('AGENTS.md', 'Use $& spaces.\n');
  sync();
  expect(read('CLAUDE.md')).toMatch(/-->\n\nUse \$& spaces.\n\n<!--.*\nBelow.\n$/);
  connectors.uninstall('claude-code');
  expect(read('CLAUDE.md')).toBe(`${OWN}Below.\n`);
});

test('the block goes when the sync is stopped, when AGENTS.md is deleted, and when an import replaces it', () => {
  const { connectors, root, read, write, sync } = useProject({ 'CLAUDE.local.md': OWN });
  sync();
  connectors.stopSync(root);
  expect([read('CLAUDE.local.md'), connectors.isSynced(root)]).toEqual([OWN, false]);
  sync();
  write('CLAUDE.md', '@AGENTS.md\n');
  sync();
  expect(read('CLAUDE.local.md')).toBe(OWN);
  write('CLAUDE.md', OWN);
  sync();
  rmSync(join(root, 'AGENTS.md'));
  sync();
  expect(read('CLAUDE.md')).toBe(OWN);
});

describe('instruction sync damage', () => {
  test.each([
    ['there is no identity file to switch AGENTS.md off', {}],
    ['the file imports it', { 'CLAUDE.md': '\ufeff@AGENTS.md\r\n' }],
    ['the import is inside a sentence', { 'CLAUDE.md': 'Follow **@./AGENTS.md#style** here.' }],
    ['the import ends a sentence', { 'CLAUDE.md': 'See @AGENTS.md.' }],
    ['the import is in a list item', { 'CLAUDE.md': '- a\n\n    @AGENTS.md\n' }],
    ['the file is blank, which switches nothing off', { 'CLAUDE.md': ' \n' }],
    ['the import is relative', { '.claude/CLAUDE.md': '@../AGENTS.md' }],
    ['the import is indirect', { 'CLAUDE.md': '@docs/a.md', 'docs/a.md': '@a.md @../AGENTS.md' }],
    ['git checked a link out as text', { 'CLAUDE.md': 'AGENTS.md' }],
    ['the file is already a copy', { 'CLAUDE.md': 'Use tabs.\r\n' }],
  ])('is avoided by writing nothing when %s', (_, files) => {
    const { sync, states } = useProject(files);
    expect([sync().changes, states()]).toEqual([[], ['native']]);
  });

  test.each([
    '`@AGENTS.md`',
    '```\n@AGENTS.md\n```\n',
    'Like so:\n\n    @AGENTS.md\n',
    '<!-- @AGENTS.md -->',
    'me@AGENTS.md',
    '@docs/AGENTS.md',
    'See [it](AGENTS.md).',
  ])('includes taking %j for an import', (text) => {
    expect(useProject({ 'CLAUDE.md': text }).states()).toEqual(['stale']);
  });

  test.skipIf(onWindows).each([
    ['CLAUDE.md', 'AGENTS.md', 'native'],
    ['AGENTS.md', 'CLAUDE.md', 'native'],
    ['CLAUDE.md', 'shared.md', 'stale'],
  ])('includes writing through a link from %s to %s', (link, target, state) => {
    const { root, sync, states } = useProject({ [target]: OWN });
    rmSync(join(root, link), { force: true });
    symlinkSync(target, join(root, link));
    expect([sync().changes, states()]).toEqual([[], [state]]);
  });

  test.skipIf(onWindows)('includes copying a private file that AGENTS.md links to', () => {
    const { home, root, sync } = useProject({ 'CLAUDE.md': OWN });
    rmSync(join(root, 'AGENTS.md'));
    symlinkSync(home.write('private-notes', 'private'), join(root, 'AGENTS.md'));
    expect(sync).toThrow('outside the project');
  });

  test.skipIf(onWindows)("includes copying the user's notes for a link that came with a clone", () => {
    const { home, root, sync } = useProject({ 'CLAUDE.md': OWN });
    home.git(['init']);
    rmSync(join(root, 'AGENTS.md'));
    symlinkSync(home.write('notes.md', 'Use spaces.'), join(root, 'AGENTS.md'));
    expect(sync().changes).toMatchObject([{ after: expect.stringContaining('Use spaces.') }]);
    home.git(['add', 'AGENTS.md']);
    expect(sync).toThrow('outside the project');
  });

  test('includes leaving the harness without AGENTS.md when a file above the project switches it off', () => {
    const { sync, write } = useProject({ '../CLAUDE.md': OWN });
    const path = expect.stringMatching(/project.CLAUDE\.md$/);
    expect(sync().changes).toMatchObject([{ path, before: undefined, after: expect.stringContaining('Use tabs.') }]);
    expect(sync()).toEqual({ changes: [], notes: [] });
    write('../CLAUDE.md', '@project/AGENTS.md');
    expect(sync().changes).toMatchObject([{ path, after: undefined }]);
  });

  test("includes taking the user's own CLAUDE.md for one above the project", () => {
    const { home, connectors } = useProject({ '../home/.claude/CLAUDE.md': OWN, '../home/app/AGENTS.md': 'Use tabs.' });
    expect(connectors.instructions(home.at('app'))).toMatchObject([{ state: 'native' }]);
  });

  test("includes defeating Codex's override file", () => {
    const { connectors, sync } = useProject({ 'AGENTS.override.md': OWN });
    connectors.connect('codex');
    expect(sync()).toEqual({ changes: [], notes: [expect.stringContaining('Codex does not see AGENTS.md')] });
  });

  test('includes silently overwriting an edit inside the block', async () => {
    const { home, read, write, states } = useProject({ 'CLAUDE.md': OWN });
    await home.cli(['sync']);
    const edited = read('CLAUDE.md').replace('tabs', 'my way');
    write('CLAUDE.md', edited);
    write('AGENTS.md', 'Use spaces.\n');
    expect(await home.cli(['sync'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
    expect([read('CLAUDE.md'), states()]).toEqual([edited, ['drifted']]);

    expect((await home.cli(['sync', '--force'])).code).toBe(0);
    expect(read('CLAUDE.md')).toContain('Use spaces.');
    expect(home.hubFilesHolding('my way')).toHaveLength(1);
  });

  test('includes losing an edit inside the block on uninstall', () => {
    const { connectors, read, write, sync } = useProject({ 'CLAUDE.md': OWN });
    sync();
    write('CLAUDE.md', read('CLAUDE.md').replace('tabs', 'my way'));
    expect(connectors.uninstall('claude-code').notes.join()).toContain('only the markers go');
    expect(read('CLAUDE.md')).toBe(`${OWN}\nUse my way.\n`);
  });

  test("includes taking git's line ends for an edit", () => {
    const { read, write, sync, states } = useProject({ 'CLAUDE.md': OWN });
    sync();
    write('CLAUDE.md', read('CLAUDE.md').replaceAll('\n', '\r\n'));
    expect(states()).toEqual(['synced']);
  });

  test('includes guessing where a block without its last line ends', () => {
    const { connectors, root, read, write, sync, states } = useProject({ 'CLAUDE.md': OWN });
    sync();
    write('CLAUDE.md', read('CLAUDE.md').replace(/<!--.* end -->/, 'Mine too.'));
    const before = snapshot(root);
    expect(() => sync({ overwriteDrift: true })).toThrow(/CLAUDE.md:5: .*not one begin and one end/);
    expect(connectors.instructions(root)[0].obstacle).toContain('CLAUDE.md:5');
    expect(states()).toEqual(['stale']);
    expect(connectors.uninstall('claude-code').notes.join()).toContain('A copy of AGENTS.md stays');
    expect(snapshot(root)).toEqual(before);
  });

  test('includes writing to a read-only file', () => {
    const { root, sync } = useProject({ 'CLAUDE.md': OWN });
    chmodSync(join(root, 'CLAUDE.md'), 0o444);
    expect(sync).toThrow('read-only');
  });

  test('never happens to any text: a block goes in, is replaced, and comes out byte for byte', () => {
    const pieces = ['a', ' ', '\n', '\r\n', '\r', '```', '$&', '<!--', 'é', '\u2028'];
    const textOf = (...units) => fc.array(fc.constantFrom(...units)).map((parts) => parts.join(''));
    const source = textOf(...pieces, '\ufeff', '<!-- managed-by=harness-hub end -->').filter((text) => text.trim());
    fc.assert(
      fc.property(fc.constantFrom('', '\ufeff'), textOf(...pieces), source, source, (bom, own, first, second) => {
        const once = withBlock(bom + own, undefined, first);
        const twice = withBlock(once, findBlock('f', once), second);
        const block = findBlock('f', twice);
        expect(block.isEdited).toBe(false);
        expect(withoutBlock(twice, block)).toBe(bom + own);
      }),
      { numRuns: 2000 },
    );
  });
});

test.skipIf(onWindows)('a file that holds a copy is not copied into itself once a link makes it AGENTS.md', () => {
  for (const [file, link] of [
    ['CLAUDE.md', 'AGENTS.md'],
    ['AGENTS.md', 'CLAUDE.md'],
  ]) {
    const { root, read, sync, states } = useProject({ 'CLAUDE.md': OWN });
    sync();
    const merged = read('CLAUDE.md');
    renameSync(join(root, 'CLAUDE.md'), join(root, file));
    rmSync(join(root, link), { force: true });
    symlinkSync(file, join(root, link));
    sync();
    expect([states(), sync().changes]).toEqual([['native'], []]);
    expect(read(file)).toBe(file === 'CLAUDE.md' ? OWN : merged);
  }
});
