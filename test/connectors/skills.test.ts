import { chmodSync, existsSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CONFIG, SETTINGS, snapshot, useHome } from './homes';

const SOURCE = '.harness-hub/skills/deploy';
const COPY = '.hermes/skills/deploy';
const LINK = '.claude/skills/deploy';
const PICTURE = Buffer.from([0x89, 0, 0xff, 0xfe, 13, 10]);
const HARNESS_FILES = { [SETTINGS]: {}, [CONFIG]: '', '.hermes/config.yaml': 'model: x\n' };
const IDS = ['claude-code', 'codex', 'hermes'];

function addSkill(home, folder = SOURCE) {
  home.write(`${folder}/SKILL.md`, '# Déploy\n');
  home.write(`${folder}/assets/logo.png`, PICTURE);
  chmodSync(home.write(`${folder}/run.sh`, 'true\n'), 0o755);
}

function useSkills(files = {}) {
  const home = useHome({ ...HARNESS_FILES, ...files });
  return Object.assign(home, {
    all: (action) => IDS.flatMap((id) => home.connectors[action](id).notes).join('\n'),
    standings: () => IDS.map(home.status).map(({ state, updateAvailable }) => (updateAvailable ? `${state}+` : state)),
  });
}

const SETTLED = IDS.map(() => 'connected');
const UPDATABLE = IDS.map(() => 'connected+');

describe("the skills in the hub's folder", () => {
  test('come and go as quiet updates, linked or copied whole', () => {
    const home = useSkills({ '.harness-hub/skills/notes/todo.txt': '' });
    home.all('connect');
    const without = home.snapshot();
    addSkill(home);
    expect(home.standings()).toEqual(UPDATABLE);

    home.all('connect');
    expect(home.standings()).toEqual(SETTLED);
    const places = [LINK, '.agents/skills/deploy', COPY].map(home.at);
    expect(places.map((path) => lstatSync(path).isSymbolicLink())).toEqual([true, true, false]);
    for (const path of places) expect(readFileSync(join(path, 'assets/logo.png'))).toEqual(PICTURE);
    const isExecutable = (folder) => statSync(home.at(`${folder}/run.sh`)).mode & 0o100;
    expect(isExecutable(COPY)).toBe(isExecutable(SOURCE));
    expect(existsSync(home.at('.claude/skills/notes'))).toBe(false);

    rmSync(home.at(SOURCE), { recursive: true });
    expect(home.standings()).toEqual(UPDATABLE);
    home.all('connect');
    expect([home.snapshot(), home.standings()]).toEqual([without, SETTLED]);
  });

  test('a copy follows its source, and goes on uninstall even with the manifest lost', () => {
    const home = useSkills();
    addSkill(home);
    home.connectors.connect('hermes');
    home.write(`${SOURCE}/SKILL.md`, 'newer');
    rmSync(home.at(`${SOURCE}/assets`), { recursive: true });
    expect(home.status('hermes')).toMatchObject({ state: 'connected', updateAvailable: true });
    home.connectors.connect('hermes');
    expect([home.read(`${COPY}/SKILL.md`), existsSync(home.at(`${COPY}/assets`))]).toEqual(['newer', false]);

    rmSync(join(home.paths.state, 'manifests'), { recursive: true });
    home.connectors.uninstall('hermes');
    expect(existsSync(home.at(COPY))).toBe(false);
  });

  test.each([
    ['changed', (home) => home.write(`${COPY}/SKILL.md`, 'mine')],
    ['added', (home) => home.write(`${COPY}/more.md`, 'mine')],
    ['removed', (home) => rmSync(home.at(`${COPY}/run.sh`))],
  ])('a copy in which the user %s a file is never overwritten or removed', (_, edit) => {
    const home = useSkills();
    addSkill(home);
    home.all('connect');
    edit(home);
    const edited = snapshot(home.at(COPY));
    home.write(`${SOURCE}/SKILL.md`, 'newer');
    expect(home.standings()).toEqual(SETTLED);
    for (const action of ['connect', 'uninstall']) expect(home.all(action)).toContain('was edited');
    expect(snapshot(home.at(COPY))).toEqual(edited);
  });

  test("the user's folder or link at the target is left alone and reported", () => {
    const home = useSkills({ [`${COPY}/SKILL.md`]: 'mine', '.claude/skills/other/SKILL.md': 'mine' });
    symlinkSync(home.at('.claude/skills/other'), home.at(LINK), 'junction');
    const before = home.snapshot();
    addSkill(home);
    expect(home.all('connect').match(/is not our link or copy/g)).toHaveLength(2);
    expect(home.standings()).toEqual(SETTLED);
    home.all('uninstall');
    expect(home.snapshot()).toEqual(before);
  });

  test('one that holds a link to itself is not copied, and stops nothing', () => {
    const home = useSkills();
    addSkill(home);
    symlinkSync(home.at(SOURCE), home.at(`${SOURCE}/loop`), 'junction');
    expect(home.all('connect')).toContain('A skill is not copied');
    expect([home.standings(), existsSync(home.at(COPY))]).toEqual([SETTLED, false]);
  });
});

describe("a skill of the user's", () => {
  test('is shared with every harness, stays where it was, and outlives an uninstall', () => {
    const home = useSkills();
    addSkill(home, LINK);
    home.all('connect');
    const [folder, own] = [home.at(LINK), snapshot(home.at(LINK))];
    expect(home.connectors.userSkills()).toEqual([
      { name: 'deploy', folder, harnesses: ['claude-code'], shared: false },
    ]);

    expect(home.connectors.planShareSkill(folder)).toEqual(home.connectors.shareSkill(folder));
    expect(home.connectors.shareSkill(folder).changes).toEqual([]);
    expect(home.standings()).toEqual(SETTLED);
    home.all('uninstall');
    rmSync(home.paths.root, { recursive: true });
    expect(home.connectors.userSkills()).toEqual([{ name: 'deploy', folder, harnesses: IDS, shared: true }]);
    expect([snapshot(folder), readFileSync(home.at(`${COPY}/assets/logo.png`))]).toEqual([own, PICTURE]);
  });

  test('never replaces another of the same name, and a folder that is no skill is refused', () => {
    const home = useSkills({ [`${COPY}/SKILL.md`]: 'another' });
    addSkill(home, LINK);
    expect(home.connectors.shareSkill(home.at(LINK)).notes).toEqual([expect.stringContaining(home.at(COPY))]);
    expect(home.read(`${COPY}/SKILL.md`)).toBe('another');
    expect(() => home.connectors.shareSkill(home.at('.claude'))).toThrow('has no SKILL.md');
  });
});
