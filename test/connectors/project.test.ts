import { cpSync, existsSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HARNESSES } from '../../src/connectors/registry';
import { installRuntime } from '../../src/shims/install';
import { runtimeFolder } from '../support/sandbox';
import { CONFIG, SETTINGS, snapshot, useHome } from './homes';

const SHARED = '../project/.claude/settings.json';
const LOCAL = '../project/.claude/settings.local.json';
const EXCLUDE = '../project/.git/info/exclude';
const WITH_PROJECT = HARNESSES.filter(({ wiring }) => wiring.projectParts).map(({ id }) => id);

function useProject(files = {}, options?) {
  const home = useHome({ [SETTINGS]: {}, [CONFIG]: '', ...files }, options);
  home.git(['init']);
  return Object.assign(home, {
    files: () => snapshot(home.project, (name) => name !== '.git'),
    untracked: () => home.git(['status', '--porcelain', '-uall']),
    commit: () => home.git(['add', '-A']) + home.git(['commit', '-m', 'Hooks']),
  });
}

/** Runs every prompt hook of Claude Code's, as it would for one prompt. */
async function prompt(home, text) {
  const entries = [home.status('claude-code'), ...home.connectors.projectStatuses(home.project)]
    .filter(({ id }) => id === 'claude-code')
    .flatMap((status) => status.entries.filter(({ name }) => name === 'UserPromptSubmit'));
  const input = JSON.stringify({ session_id: text, cwd: home.project, prompt: text });
  for (const { run } of entries.toReversed()) {
    expect(await home.run(run.command, run.args, { input })).toMatchObject({ code: 0, stderr: '' });
  }
  return entries.length;
}

const captured = async (home) => (await home.records()).map(({ text }) => text);

describe('--project', () => {
  test('writes only in the project, shows in status, and is undone only by --project', async () => {
    const home = useProject({ [SHARED]: '{ "model": "opus" }' });
    const [before, homeBefore] = [home.files(), home.snapshot()];
    expect((await home.cli(['setup', '--project', '--dry-run'])).stdout).toContain('--project --managed-by');
    expect(home.files()).toEqual(before);

    await home.json(['setup', '--project'], { cwd: home.folder('project/.claude') });
    const { harnesses, project } = await home.json(['status']);
    expect(harnesses.filter(({ state }) => state === 'connected')).toEqual([]);
    expect(project.harnesses.map(({ id }) => id)).toEqual(['claude-code', 'codex']);
    expect((await home.cli(['status'])).stdout).toMatch(/Codex: \d+ hooks in .codex.hooks.json/);
    expect(home.read(SHARED)).not.toContain('"args"');
    expect(statSync(home.at('../project/.codex/hooks.json')).mode).toBe(statSync(home.at(SHARED)).mode);

    const connected = home.files();
    expect((await home.cli(['uninstall'])).stdout).toContain('is still connected');
    await home.json(['uninstall', '--project', '--dry-run']);
    expect(home.files()).toEqual(connected);
    await home.json(['uninstall', '--project']);
    expect([home.files(), home.snapshot()]).toEqual([before, homeBefore]);
    expect((await home.json(['status'])).project.harnesses).toEqual([]);
  });

  test("every harness's entries are the same from any home and hub folder, and come out again", () => {
    const [one, other] = [useProject(), useProject({}, { homeName: "Zoë O'Neil" })];
    other.env.HARNESS_HUB_HOME = other.folder('hub');
    for (const home of [one, other])
      for (const id of WITH_PROJECT) home.connectors.connect(id, { folder: home.project });
    expect(other.files()).toEqual(one.files());
    for (const id of WITH_PROJECT) expect(one.connectors.connect(id, { folder: one.project }).changes).toEqual([]);
    for (const [index, id] of WITH_PROJECT.entries()) {
      const listed = one.connectors.projectStatuses(one.project).map((status) => status.id);
      expect(listed).toEqual(expect.arrayContaining(WITH_PROJECT.slice(index)));
      one.connectors.uninstall(id, { folder: one.project });
    }
    expect(one.files()).toEqual({});
  });

  test.each([
    ['a folder outside', (home) => home.folder('elsewhere'), 'through a link'],
    ["the user's own config", (home) => home.at('.claude'), 'through a link'],
    ["git's own folder", (home) => join(home.project, '.git'), 'through a link'],
  ])('never follows a link to %s', (_, target, cause) => {
    const home = useProject();
    home.connectors.connect('claude-code');
    symlinkSync(target(home), join(home.project, '.claude'), 'junction');
    const before = snapshot(target(home));
    expect(() => home.connectors.connect('claude-code', { folder: home.project })).toThrow(cause);
    home.connectors.uninstall('claude-code', { folder: home.project });
    expect([snapshot(target(home)), home.connectors.projectStatuses(home.project)]).toEqual([before, []]);
  });

  test('takes the home for no project, and refuses a harness that reads none', () => {
    const home = useProject();
    home.connectors.connect('claude-code');
    expect(() => home.connectors.connect('claude-code', { folder: home.home })).toThrow('Leave out --project');
    expect(home.connectors.uninstall('claude-code', { folder: home.home }).changes).toEqual([]);
    expect(() => home.connectors.connect('hermes', { folder: home.project })).toThrow('reads no hooks from a project');
  });
});

describe('--project --local', () => {
  test.each([['*.log'], ['\ufeff# mine\r\n*.log\r\n'], [''], [undefined]])(
    'leaves git nothing to see, and gives back the exclude file %j',
    (text) => {
      const home = useProject();
      if (text === undefined) rmSync(home.at('../project/.git/info'), { recursive: true, force: true });
      else home.write(EXCLUDE, text);
      const before = snapshot(home.project);
      const scope = { folder: home.project, local: true };
      for (const id of WITH_PROJECT) home.connectors.connect(id, scope);
      expect([existsSync(home.at(LOCAL)), existsSync(home.at(SHARED)), home.untracked()]).toEqual([true, false, '']);
      for (const id of WITH_PROJECT) {
        expect(home.untracked()).toBe('');
        home.connectors.uninstall(id, { folder: home.project });
      }
      expect(snapshot(home.project)).toEqual(before);
    },
  );

  test('refuses a tracked file, and never takes entries out of one', async () => {
    const home = useProject({ '../project/.codex/hooks.json': {} });
    await home.json(['connect', 'claude-code', '--project']);
    home.commit();
    const { code, stderr } = await home.cli(['setup', '--project', '--local']);
    expect([code, stderr.match(/Git tracks this file/g).length]).toEqual([1, 2]);
    await home.json(['uninstall', '--project', '--local']);
    expect(home.untracked()).toBe('');
  });

  test('gives way to a later --project, so that no hook stands twice', () => {
    const home = useProject();
    for (const local of [true, false]) {
      for (const id of ['claude-code', 'codex']) home.connectors.connect(id, { folder: home.project, local });
    }
    expect([home.untracked(), existsSync(home.at(LOCAL))]).toEqual([
      '?? .claude/settings.json\n?? .codex/hooks.json\n',
      false,
    ]);
  });

  test('keeps a line for as long as another worktree needs it', () => {
    const home = useProject({ '../project/a': '' });
    home.commit();
    const second = join(home.root, 'second');
    home.git(['worktree', 'add', second]);
    for (const folder of [home.project, second]) home.connectors.connect('codex', { folder, local: true });
    home.connectors.uninstall('codex', { folder: second });
    expect([home.untracked(), Object.keys(home.files())]).toEqual(['', ['.codex', 'a']]);
  });
});

describe('double firing', () => {
  test("counts an event once from the project's copy alone, and once with the user's hook beside it", async () => {
    const home = useProject();
    await home.json(['connect', 'claude-code', '--project']);
    expect(await prompt(home, 'the ferry leaves at nine')).toBe(1);
    await home.json(['connect', 'claude-code']);
    expect(await prompt(home, 'the bus leaves at ten')).toBe(2);
    expect(await captured(home)).toEqual(['the ferry leaves at nine', 'the bus leaves at ten']);
  });
});

test("a cloned project's hook is harmless without the hub, and captures only with this user's consent", async () => {
  const [author, home] = [useProject(), useProject()];
  author.connectors.connect('claude-code', { folder: author.project });
  cpSync(join(author.project, '.claude'), join(home.project, '.claude'), { recursive: true });
  await prompt(home, 'with no hub at all');
  expect(existsSync(home.paths.root)).toBe(false);

  installRuntime(home.machine, { folder: runtimeFolder, host: 'editor' });
  await prompt(home, 'with only the launchers');
  home.connectors.connect('codex', { folder: home.folder('unrelated') });
  await prompt(home, 'with another project connected');
  home.connectors.connect('codex');
  await prompt(home, 'with some harness connected');
  home.connectors.connect('claude-code');
  home.connectors.uninstall('claude-code');
  await prompt(home, 'with this harness uninstalled');
  expect(await captured(home)).toEqual(['with some harness connected']);
});
