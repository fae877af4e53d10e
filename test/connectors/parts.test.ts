// The layouts that a harness's file can ask for, on made-up harnesses.
import { existsSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codex } from '../../src/connectors/harnesses/codex';
import { hooks, server, skill } from '../../src/connectors/parts';
import { onWindows, useHome } from './homes';

const FILE = '.tool/config.json';
const PLUGIN = '.tool/plugins/hub/index.js';

const harness = (id, parts, instructions?) => ({
  ...codex,
  id,
  name: id,
  instructions,
  wiring: { root: (host) => host.inHome('.tool'), parts },
});
const config = (site, required?) => ({ path: site.inRoot('config.json'), format: 'jsonc', required });
const plugin = (site) => ({
  kind: 'file',
  path: site.inHome(PLUGIN),
  text: '// managed-by=harness-hub\n',
  executable: true,
});

const flat = harness('flat', (site) => [
  hooks(site, config(site, { version: 1 }), {
    grouped: false,
    handler: ({ program, seconds }) => ({ ...program, timeoutMs: seconds * 1000 }),
  }),
]);

test('flat hooks get their required key, which goes with them unless the user has come to need it', () => {
  const home = useHome({}, { harnesses: [flat] });
  home.connectors.connect('flat');
  expect(home.data(FILE)).toMatchObject({ version: 1, hooks: { SessionStart: [{ timeoutMs: 10_000 }] } });
  home.connectors.uninstall('flat');
  expect(home.snapshot()).toEqual({});

  home.connectors.connect('flat');
  home.rewrite(FILE, (data) => data.hooks.Stop.push({ command: 'mine' }));
  home.connectors.uninstall('flat');
  expect(home.data(FILE)).toEqual({ version: 1, hooks: { Stop: [{ command: 'mine' }] } });
});

test('a server goes into a list by its name', () => {
  const listed = harness('listed', (site) => [server(config(site), ['mcp', 'servers'], site.server, { listed: true })]);
  const home = useHome({ [FILE]: { mcp: { servers: [{ uses: 'block' }] } } }, { harnesses: [listed] });
  home.connectors.connect('listed');
  home.rewrite(FILE, ({ mcp }) => mcp.servers.push({ name: 'later' }));
  expect(home.data(FILE).mcp.servers.map(({ name }) => name)).toEqual([undefined, 'hub', 'later']);
  home.connectors.uninstall('listed');
  expect(home.data(FILE).mcp.servers).toEqual([{ uses: 'block' }, { name: 'later' }]);
});

test("a plugin file and its switch come and go, and the user's own file or value is never replaced", () => {
  const enable = (site) => ({ kind: 'permission', file: config(site), at: ['plugins'], key: 'hub', value: true });
  const home = useHome(
    { [FILE]: '// mine\n{}' },
    { harnesses: [harness('p', (site) => [plugin(site), enable(site)])] },
  );
  const before = home.snapshot();
  home.connectors.connect('p');
  if (!onWindows) expect(statSync(home.at(PLUGIN)).mode & 0o100).toBe(0o100);
  home.write(PLUGIN, `${home.read(PLUGIN)}edit`);
  expect(home.status('p').drift).toEqual([`${home.at(PLUGIN)} was changed.`]);
  home.connectors.uninstall('p');
  expect(home.snapshot()).toEqual(before);

  home.write(FILE, '{"plugins": {"hub": false}}');
  expect(home.connectors.planConnect('p').notes.join()).toContain('has its own value for plugins.hub');
  home.write(PLUGIN, 'mine');
  expect(() => home.connectors.connect('p')).toThrow('not ours');
});

test('what two harnesses share stays until the last of them is uninstalled', () => {
  const shared = (site) => [plugin(site), ...skill(site, site.inHome('.agents', 'skills'))];
  const first = harness('first', (site) => [...shared(site), server(config(site), ['servers'], site.server)]);
  const second = harness('second', (site) => [...shared(site), hooks(site, config(site), { grouped: true, at: [] })]);
  const home = useHome({ [FILE]: '{ }' }, { harnesses: [first, second] });
  const before = home.snapshot();
  home.connectors.connect('first');
  expect(home.status('second').state).toBe('detected');

  home.connectors.connect('second');
  expect(home.connectors.planUninstall('second', ['first']).changes.map(({ path }) => path)).toContain(home.at(PLUGIN));
  home.connectors.uninstall('first');
  expect(home.connectors.statuses().map(({ state }) => state)).toEqual(['detected', 'connected']);
  expect(home.data(FILE).servers).toBeUndefined();
  home.connectors.uninstall('second');
  expect(home.snapshot()).toEqual(before);
});

test('a harness that never reads AGENTS.md gets an identity file, which goes again', () => {
  const rules = { readsAgentsFile: 'never', files: ['TOOL.md'], imports: false };
  const home = useHome(
    { '../project/AGENTS.md': 'Use tabs.\n' },
    { harnesses: [harness('t', (site) => [plugin(site)], rules)] },
  );
  home.connectors.connect('t');
  home.connectors.sync(home.project);
  expect(home.read('../project/TOOL.md')).toContain('Use tabs.');
  home.connectors.uninstall('t');
  expect(existsSync(home.at('../project/TOOL.md'))).toBe(false);
});
