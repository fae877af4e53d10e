import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repository } from '../support/sandbox';
import { snapshot, useHome } from './homes';

const folder = join(repository, 'test/fixtures/configs');
const cases = readdirSync(folder).map((name) => ({
  name,
  ...JSON.parse(readFileSync(join(folder, name, 'case.json'), 'utf8')),
}));

function homeOf(name) {
  const home = useHome();
  cpSync(join(folder, name, 'home'), home.home, { recursive: true });
  return home;
}

describe.each(cases.filter((each) => each.expect === 'connects'))('$name', ({ name, harness }) => {
  test('connects, a rerun writes nothing, and uninstall gives back every byte', () => {
    const home = homeOf(name);
    const before = home.snapshot();
    home.connectors.connect(harness);
    expect(home.status(harness)).toMatchObject({ state: 'connected', drift: [], updateAvailable: false });

    const connected = snapshot(home.home);
    expect(home.connectors.connect(harness).changes).toEqual([]);
    expect(snapshot(home.home)).toEqual(connected);

    home.connectors.uninstall(harness);
    expect(home.snapshot()).toEqual(before);
    expect(home.status(harness)).toMatchObject({ state: 'detected', entries: [] });
  });

  test("uninstall keeps the user's later edit and every other byte", () => {
    const home = homeOf(name);
    const { changes } = home.connectors.connect(harness);
    const edited = changes.filter(({ before }) => before);
    const edit = (path, text) =>
      /\.(toml|yaml)$/.test(path) ? `# mine\n${text}` : ` ${text}`.replace(' \ufeff', '\ufeff ');
    for (const { path, after } of edited) home.write(path, edit(path, after));

    home.connectors.uninstall(harness);
    expect(edited.map(({ path }) => home.read(path))).toEqual(edited.map(({ path, before }) => edit(path, before)));
  });
});

describe.each(cases.filter((each) => each.expect === 'refuses'))('$name', ({ name, harness }) => {
  test('is refused with its file and line, and nothing is written', async () => {
    const home = homeOf(name);
    const before = home.snapshot();
    const { code, stderr } = await home.cli(['connect', harness]);
    const { state, error } = home.status(harness);

    expect({ code, state }).toEqual({ code: 1, state: 'unreadable' });
    expect(stderr).toContain(`${error.file}:${error.line}: `);
    expect(home.snapshot()).toEqual(before);
    expect(existsSync(home.paths.root)).toBe(false);
  });
});
