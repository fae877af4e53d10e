// Every registered harness in one home, and two homes on one set of files.
import { readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HARNESSES } from '../../src/connectors/registry';
import { assetFolder } from '../../src/core/team';
import { addEveryHarness } from '../support/everyHarness';
import { SETTINGS, STATE, useHome } from './homes';

const IDS = HARNESSES.map(({ id }) => id);
const anyOrder = fc.shuffledSubarray(IDS, { minLength: IDS.length });

const settled = (connectors) =>
  connectors
    .statuses()
    .flatMap(({ id, state, updateAvailable }) => (state === 'connected' && !updateAvailable ? id : []));

test('uninstalling in any order leaves the others connected, and the home as it was', () => {
  const home = useHome({ [SETTINGS]: '{"model":"opus"}', '.harness-hub/skills/deploy/SKILL.md': '# Deploy\n' });
  addEveryHarness(home);
  const before = home.snapshot();
  const property = fc.property(anyOrder, anyOrder, (connecting, uninstalling) => {
    for (const id of connecting) home.connectors.connect(id);
    for (const [index, id] of uninstalling.entries()) {
      expect(settled(home.connectors).sort()).toEqual(uninstalling.slice(index).sort());
      home.connectors.uninstall(id);
    }
    expect([home.snapshot(), settled(home.connectors)]).toEqual([before, []]);
  });
  fc.assert(property, { numRuns: 4, endOnFailure: true });
}, 180_000);

test('setup connects all that are present at once, and one refusal leaves nothing of its own behind', async () => {
  const home = useHome({ [STATE]: { mcpServers: { hub: { command: 'mine' } } } });
  addEveryHarness(home);
  const before = home.snapshot();
  expect((await home.cli(['setup'])).code).toBe(1);
  expect(settled(home.connectors)).toEqual(IDS.filter((id) => id !== 'claude-code'));
  expect(home.snapshot()['.claude']).toEqual({});
  expect((await home.cli(['uninstall'])).code).toBe(0);
  expect(home.snapshot()).toEqual(before);
});

test('a file that changes between planning and saving them all is planned again', () => {
  const home = useHome({ [SETTINGS]: {} });
  const planned = home.connectors.planConnectEach(['codex', 'claude-code']);
  home.rewrite(SETTINGS, (settings) => Object.assign(settings, { model: 'opus' }));
  planned.apply();
  expect([home.data(SETTINGS).model, settled(home.connectors).sort()]).toEqual(['opus', ['claude-code', 'codex']]);
});

test("setup does not take the root that another harness made for a harness's own", () => {
  const home = useHome();
  home.connectors.connect('vscode');
  expect(home.connectors.detected()).not.toContain('copilot');
});

test.each([
  ['the usual hub folders', () => undefined],
  ['a hub folder moved within the home', (home) => home.at('my hub')],
  ['a hub folder outside the home', (home) => home.folder("Zoë's hub")],
])('two homes that share their config, with %s, never fight over it', (_, hubFolder) => {
  const [first, second] = [useHome({ [STATE]: {} }), useHome()];
  if (hubFolder(second)) second.env.HARNESS_HUB_HOME = hubFolder(second);
  addEveryHarness(first);
  for (const id of IDS) first.connectors.connect(id);
  for (const name of readdirSync(first.home).filter((each) => each !== '.harness-hub')) {
    symlinkSync(first.at(name), second.at(name));
  }
  for (const id of IDS) second.connectors.connect(id);

  for (const { connectors } of [first, second]) {
    expect(connectors.statuses().flatMap(({ drift }) => drift)).toEqual([]);
    expect(IDS.flatMap((id) => connectors.connect(id).changes.map(({ path }) => path))).toEqual([]);
    expect(settled(connectors)).toEqual(IDS);
  }
});

test("a hub folder that was moved takes its entries along, since they are no other home's", () => {
  const home = useHome({ [SETTINGS]: {} });
  home.connectors.connect('claude-code');
  renameSync(home.paths.root, home.at('moved'));
  home.env.HARNESS_HUB_HOME = home.at('moved');
  home.connectors.connect('claude-code');
  expect(home.read(SETTINGS) + home.read(STATE)).not.toContain('.harness-hub');
  expect(home.read('.claude/skills/search-and-store-project-memory/SKILL.md')).toContain('memory_search');
});

test("a team's agents reach VS Code through the folder that it shares with Copilot CLI", () => {
  const home = useHome();
  home.write(join(assetFolder(home.paths, 'agent'), 'critic.md'), 'Criticize.');
  home.connectors.connect('vscode');
  expect(home.read('.copilot/agents/critic.md')).toContain('Criticize.');
});
