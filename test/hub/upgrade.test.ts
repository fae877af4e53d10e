import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { manifestFileOf } from '../../src/connectors/planning/manifest';
import { installedRuntime } from '../../src/core/runtime';
import { folderOf } from '../../src/memory/store/projectFolders';
import { installRuntime } from '../../src/shims/install';
import { CONFIG, HOOKS, SETTINGS, STATE, snapshot } from '../connectors/homes';
import { openWindow } from '../support/editorWindow';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { connectMcp } from '../support/mcp';
import { newerRuntime } from '../support/newerRuntime';
import { repository, runtimeFolder } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';

const RELEASE = join(repository, 'test/fixtures/release-0.1.0');
const SKILL = 'search-and-store-project-memory';

const configsOf = (box) => snapshot(box.home, (name) => name !== '.harness-hub');
const openEditor = (box) => installRuntime(box.machine, { folder: runtimeFolder, host: 'editor' });

test('the store of 0.1.0 opens whole, and is recalled from', async () => {
  const box = useInstalled();
  const folder = folderOf(box.paths, box.project);
  cpSync(join(RELEASE, 'store'), folder, { recursive: true });
  box.write(join(folder, 'project.json'), JSON.stringify({ format: 1, key: box.project }));
  expect((await box.records()).map(({ text }) => text).sort()).toEqual([
    'Cut the release on Thursday',
    'The invoice importer drops ledger rows that have no currency.',
    'Why does the invoice importer drop ledger rows?',
  ]);
  expect((await box.json(['search', 'currency']))[0].text).toContain('have no currency');
  expect(await sessionIn(box).prompt('The invoice importer drops ledger rows again')).toContain('have no currency');
});

test.skipIf(process.platform === 'win32')('what 0.1.0 connected stays connected, and trusted by Codex', async () => {
  const box = useSandbox();
  const fixture = (name) => readFileSync(join(RELEASE, name), 'utf8').replaceAll('/home/dev', box.home);
  box.write(SETTINGS, fixture('claude-settings.json'));
  box.write(STATE, fixture('claude.json'));
  box.write(HOOKS, fixture('codex-hooks.json'));
  box.write(CONFIG, fixture('codex-config.toml'));
  box.write(manifestFileOf(box.machine, box.home), fixture('manifest.json'));
  box.write(join(box.paths.skills, SKILL, 'SKILL.md'), fixture('SKILL.md'));
  for (const folder of ['.claude/skills', '.agents/skills'].map((name) => join(box.home, name))) {
    mkdirSync(folder, { recursive: true });
    symlinkSync(join(box.paths.skills, SKILL), join(folder, SKILL));
  }
  const before = configsOf(box);

  openEditor(box);
  const { harnesses } = await box.json(['status']);
  expect(harnesses.slice(0, 2).map(({ state }) => state)).toEqual(['connected', 'connected']);
  expect(configsOf(box)).toEqual(before);

  // Codex trusts a hook by its content and position.
  await box.json(['setup']);
  expect(box.read(HOOKS)).toBe(fixture('codex-hooks.json'));
  await box.json(['uninstall']);
  expect(JSON.parse(box.read(SETTINGS))).toEqual({ model: 'opus' });
});

test('an upgrade under running sessions loses no event, changes no config, and is not undone by an older window', async () => {
  const box = useSandbox();
  await box.json(['connect', 'claude-code', 'codex']);
  const before = configsOf(box);
  openWindow(box);
  await expect.poll(() => clientOf(box).running()).toMatchObject({ host: 'editor' });
  const oldServer = await connectMcp(box, { harness: 'claude-code' });
  onTestFinished(() => oldServer.close());

  const newer = join(newerRuntime(box), 'cli.mjs');
  const sent = [];
  let isUpgraded = false;
  const sessions = ['a', 'b'].map(async (id) => {
    while (!isUpgraded) await sessionIn(box, { id }).prompt(sent[sent.push(`step ${sent.length}`) - 1]);
  });
  try {
    expect((await box.run(process.execPath, [newer, 'setup'])).code).toBe(0);
    await expect.poll(() => clientOf(box).running()).toMatchObject({ version: '99.0.0' });
  } finally {
    isUpgraded = true;
    await Promise.all(sessions);
  }

  openEditor(box);
  expect(installedRuntime(box.paths).version).toBe('99.0.0');
  expect(configsOf(box)).toEqual(before);
  await expect.poll(async () => (await box.records()).map(({ text }) => text).sort()).toEqual(sent.sort());
  const found = await oldServer.callTool({ name: 'memory_search', arguments: { query: 'step 0' } });
  expect(JSON.stringify(found.content)).toContain('step 0');

  // The newer version's entries differ from what this one would write.
  const manifest = manifestFileOf(box.machine, box.home);
  for (const file of [manifest, SETTINGS])
    box.write(
      file,
      box.read(file).replace(/("timeout": ?)10\b/g, (_, key) => `${key}11`),
    );
  expect((await box.json(['status'])).harnesses[0]).toMatchObject({ state: 'connected', updateAvailable: false });
});
