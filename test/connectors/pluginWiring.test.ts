import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Connectors } from '../../src/connectors/connectors';
import { useHome } from './homes';

const OPENCLAW = '.openclaw/openclaw.json';

test.for([
  ['opencode', '.config/opencode'],
  ['kilo', '.config/kilo'],
  ['pi', '.pi/agent'],
])('connecting %s writes no config and no AGENTS.md of its own', ([id, root]) => {
  const home = useHome({ [`${root}/other`]: '' });
  const { changes } = home.connectors.connect(id);
  const inRoot = changes.map(({ path }) => path).filter((path) => path.startsWith(home.at(root)));
  expect(inRoot).toEqual([expect.stringMatching(/harness-hub\.js$/)]);
});

test.for([
  ['opencode', '.config/opencode/config.json', { mcp: { hub: { type: 'local', command: ['theirs'] } } }],
  ['kilo', '.config/kilo/kilo.jsonc', { mcp: { hub: { type: 'remote', url: 'https://example.com' } } }],
  ['pi', '.pi/agent/mcp.json', { mcpServers: { hub: { command: 'theirs' } } }],
])('%s refuses a foreign server named hub, though its plugin adds ours', ([id, file, config]) => {
  const home = useHome({ [file]: config });
  const before = home.snapshot();
  expect(() => home.connectors.connect(id)).toThrow(/:3: An MCP server that is not ours/);
  expect(home.snapshot()).toEqual(before);
});

test('a config that broke after connecting does not keep the plugin from being removed', () => {
  const home = useHome({ '.config/opencode/opencode.json': {} });
  home.connectors.connect('opencode');
  home.write('.config/opencode/opencode.json', '{ "mcp": ');
  home.connectors.uninstall('opencode');
  expect(Object.keys(home.snapshot()['.config'].opencode)).toEqual(['opencode.json']);
});

test.for([
  [undefined, undefined],
  [[], []],
  [['mine'], ['mine', 'harness-hub']],
])("OpenClaw's list of allowed plugins is joined, but never started: %j", ([allow, expected]) => {
  const home = useHome({ [OPENCLAW]: { plugins: { allow } } });
  const before = home.snapshot();
  home.connectors.connect('openclaw');
  expect(home.data(OPENCLAW).plugins.allow).toEqual(expected);
  home.connectors.uninstall('openclaw');
  expect(home.snapshot()).toEqual(before);
});

test('connected in name only: says when OpenClaw has the plugin turned off', () => {
  const home = useHome({ [OPENCLAW]: { plugins: { deny: ['harness-hub'] } } });
  home.connectors.connect('openclaw');
  expect(home.status('openclaw').switchedOff).toContain(home.at(OPENCLAW));
});

test('a loader is the same in every home, and other line ends are no drift', () => {
  const file = '.pi/agent/extensions/harness-hub.js';
  const [home, other] = ['home', "zoé's"].map((homeName) => useHome({}, { homeName }));
  for (const each of [home, other]) each.connectors.connect('pi');
  expect(other.read(file)).toBe(home.read(file));

  home.write(file, home.read(file).replaceAll('\n', '\r\n'));
  expect(home.status('pi')).toMatchObject({ state: 'connected', updateAvailable: false });
});

test("Cline's server follows its moved data folder", () => {
  const home = useHome({ '.cline/other': '' });
  const data = home.folder('data');
  const connectors = new Connectors({ ...home.machine, env: { ...home.env, CLINE_DATA_DIR: data } });
  const paths = connectors.connect('cline').changes.map(({ path }) => path);
  expect(paths).toContain(join(data, 'settings', 'cline_mcp_settings.json'));
});

test('no server is copied into Kilo until it has started once', () => {
  const home = useHome({ '.config/kilo/other': '', '.pi/agent/mcp.json': { mcpServers: { files: { command: 'x' } } } });
  const copy = () => home.connectors.copyServer({ name: 'files', to: ['kilo'], projects: [] });
  expect(copy).toThrow('Start Kilo once');
  home.write('.config/kilo/.bash-permission-migrated', '');
  copy();
  expect(home.data('.config/kilo/kilo.jsonc').mcp.files).toEqual({ type: 'local', command: ['x'] });
});
