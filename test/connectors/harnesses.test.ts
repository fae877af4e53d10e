import { cpSync, existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Connectors } from '../../src/connectors/connectors';
import { CONFIG, group, HOOKS, onWindows, SETTINGS, useHome } from './homes';

const withVariables = (home, env) => new Connectors({ ...home.machine, env });

describe('connected in name only', () => {
  test.each([
    ['claude-code', 'CLAUDE_CONFIG_DIR', ['settings.json', '.claude.json']],
    ['codex', 'CODEX_HOME', ['hooks.json', 'config.toml']],
  ])('%s is wired where %s says, and found there without the variable', (id, variable, files) => {
    const home = useHome({ 'moved/other': '', [SETTINGS]: {}, [CONFIG]: '' });
    const before = home.snapshot();
    withVariables(home, { [variable]: home.at('moved') }).connect(id);
    for (const file of files) expect(home.read(`moved/${file}`)).toContain('--managed-by=harness-hub');

    expect(home.status(id).state).toBe('connected');
    expect(home.connectors.connect(id).changes).toEqual([]);
    expect(home.connectors.watchedPaths()).toContain(home.at(`moved/${files[0]}`));
    home.connectors.uninstall(id);
    expect(home.snapshot()).toEqual(before);
  });

  test('a second profile is not connected until it is, and uninstall clears both', () => {
    const home = useHome({ [SETTINGS]: {}, 'work/settings.json': {} });
    const before = home.snapshot();
    const work = withVariables(home, { CLAUDE_CONFIG_DIR: home.at('work') });
    home.connectors.connect('claude-code');
    expect(work.statuses()[0].state).toBe('detected');

    work.connect('claude-code');
    home.rewrite('work/settings.json', ({ hooks }) => delete hooks.Stop);
    expect(home.status('claude-code').drift).toEqual([expect.stringContaining(home.at('work'))]);
    home.connectors.uninstall('claude-code');
    expect(home.snapshot()).toEqual(before);
  });

  test('a root that no shell has expanded is in the home folder', () => {
    const home = useHome({ 'moved/other': '' });
    expect(withVariables(home, { CODEX_HOME: '~/moved' }).sites('codex')[0].root).toBe(home.at('moved'));
  });

  test('a copy of a home leaves the first home alone', () => {
    const [first, second] = [useHome({ [SETTINGS]: {} }), useHome()];
    first.connectors.connect('claude-code');
    const connected = first.snapshot();
    cpSync(first.home, second.home, { recursive: true });
    second.connectors.uninstall('claude-code');
    expect(second.data(SETTINGS).hooks).toBeUndefined();
    expect(first.snapshot()).toEqual(connected);
  });

  test('a harness with no root is absent, and looking writes nothing', () => {
    const home = useHome();
    expect(home.status('codex')).toMatchObject({ state: 'absent', entries: [], lastEvent: null });
    home.connectors.uninstall('codex');
    expect(existsSync(home.paths.root)).toBe(false);
  });

  test.each([
    ['claude-code', { [SETTINGS]: { disableAllHooks: true } }, 'disableAllHooks'],
    ['codex', { [CONFIG]: '[features]\nhooks = false\n' }, 'hooks = false'],
  ])('hooks that are switched off in %s are reported, and stay off', (id, files, setting) => {
    const home = useHome(files);
    home.connectors.connect(id);
    expect(home.status(id).switchedOff).toContain(setting);
  });
});

describe("Codex's trust", () => {
  // Codex 0.177.4 gave this hash for our PreToolUse hook. If the test fails, every user must approve the hook again.
  const HASH = 'sha256:d086ea08df2aa2307f3e5bc9feead2697b59ece6b2ec9fbdca4b67616cadb2e3';

  test.skipIf(onWindows)('is pending until config.toml holds the hash at the position of our hook', () => {
    const home = useHome({ [HOOKS]: { hooks: { PreToolUse: [group('mine')] } } });
    home.connectors.connect('codex');
    const written = home.read(CONFIG);
    const statusWith = (position, fields) => {
      home.write(CONFIG, `${written}\n[hooks.state."${home.at(HOOKS)}:pre_tool_use:${position}"]\n${fields}\n`);
      return home.status('codex');
    };
    expect(written).not.toContain('trusted_hash');
    expect(statusWith('0:0', `trusted_hash = "${HASH}"`).pendingTrust).toContain('11 hooks');
    expect(statusWith('1:0', 'trusted_hash = "sha256:00"').pendingTrust).toContain('11 hooks');
    expect(statusWith('1:0', `trusted_hash = "${HASH}"`).pendingTrust).toContain('10 hooks');
    expect(statusWith('1:0', 'enabled = false').switchedOff).toContain('PreToolUse');
  });

  test('is warned about when our removal shifts a foreign hook, and only then', () => {
    const home = useHome({ [HOOKS]: { hooks: { Stop: [group('earlier')] } } });
    home.connectors.connect('codex');
    expect(home.connectors.planUninstall('codex').notes).toEqual([]);
    home.rewrite(HOOKS, ({ hooks }) => hooks.Stop.push(group('later')));
    expect(home.connectors.planUninstall('codex').notes).toEqual([
      expect.stringMatching(/Stop hook.*moves up.*\/hooks/),
    ]);
  });
});
