import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { Connectors } from '../../src/connectors/connectors';
import { claudeCode } from '../../src/connectors/harnesses/claude-code';
import { HARMLESS_TOOLS } from '../../src/connectors/parts';
import { CONFIG, group, HOOKS, onWindows, pretty, SETTINGS, STATE, useHome } from './homes';

const SKILL = 'search-and-store-project-memory';
const OLD_HOOK = '/opt/old/hook claude-code Stop --managed-by=harness-hub';

function connected(files = { [SETTINGS]: { model: 'opus' } }) {
  const home = useHome(files);
  home.connectors.connect('claude-code');
  return home;
}

const forgetManifest = (home) => rmSync(join(home.paths.state, 'manifests'), { recursive: true });

describe('a clobbered config', () => {
  test.each([
    ['{\n"hooks": {\n"Stop": {}}}', 3, '"hooks.Stop" should be a list, but is a map'],
    ['{"permissions":\n{"allow": "all"}}', 2, '"permissions.allow" should be a list, but is a string'],
    ['[]', 1, 'The top level should be a map, but is a list'],
    ['null', 1, 'The top level should be a map, but is null'],
    ['{\n// mine\n}', 2, 'cannot be read as JSON'],
    [Buffer.from('{\n"a": "caf\xe9"}', 'latin1'), 2, 'not UTF-8'],
    [Buffer.from('{}', 'utf16le'), 1, 'not UTF-8'],
  ])('is avoided by refusing %j', (text, line, cause) => {
    const home = useHome({ [SETTINGS]: text });
    const before = home.snapshot();
    expect(() => home.connectors.connect('claude-code')).toThrow(cause);
    expect(home.status('claude-code')).toMatchObject({ state: 'unreadable', error: { file: home.at(SETTINGS), line } });
    expect(home.connectors.uninstall('claude-code').changes).toEqual([]);
    expect(home.snapshot()).toEqual(before);
  });

  test('is avoided when a foreign server is named hub', () => {
    const home = useHome({ [SETTINGS]: {}, [STATE]: { mcpServers: { hub: { command: 'gh' } } } });
    const before = home.snapshot();
    expect(() => home.connectors.connect('claude-code')).toThrow(/\.claude\.json:3: .*not ours is named "hub"/);
    home.connectors.uninstall('claude-code');
    expect(home.snapshot()).toEqual(before);
  });
});

describe('a lossy rewrite', () => {
  const command = fc.string().map((text) => group(text));
  const list = (item) => fc.option(fc.array(item, { maxLength: 2 }));
  const optional = (model) => fc.record(model, { requiredKeys: [] });
  const settings = optional({
    env: fc.jsonValue({ maxDepth: 2 }),
    hooks: fc.option(optional({ Stop: list(command), PreToolUse: list(command), Setup: list(command) })),
    permissions: fc.option(optional({ allow: list(fc.constantFrom('Bash', 'mcp__hub__memory_get')) })),
  });

  test("never happens: any settings come back byte for byte, or as data after another program's rewrite", () => {
    const layouts = [fc.constantFrom(0, 2, '\t'), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\ufeff')];
    fc.assert(
      fc.property(settings, ...layouts, fc.boolean(), (value, indent, lineEnd, bom, isRewritten) => {
        const text = bom + JSON.stringify(value, null, indent).replaceAll('\n', lineEnd);
        const home = connected({ [SETTINGS]: text });
        const added = { theme: 'dark' };
        if (isRewritten) home.rewrite(SETTINGS, (data) => Object.assign(data, added));
        expect(home.connectors.connect('claude-code').changes).toEqual([]);
        home.connectors.uninstall('claude-code');
        if (isRewritten) expect(home.data(SETTINGS)).toEqual(JSON.parse(JSON.stringify({ ...value, ...added })));
        else expect(home.read(SETTINGS)).toBe(text);
      }),
      { numRuns: 40 },
    );
  });

  test.each(['', '\n', '\ufeff', '{ }', '{\n\n}\n', '{"hooks":{ },"permissions":{"allow":[ ]}}'])(
    'never happens to %j',
    (text) => {
      const home = connected({ [SETTINGS]: text });
      home.connectors.uninstall('claude-code');
      expect(home.read(SETTINGS)).toBe(text);
    },
  );
});

describe('a wrong idea of what is ours', () => {
  test.each([
    'run --managed-by=harness-hub-fork',
    'run x--managed-by=harness-hub',
    'echo "was --managed-by=harness-hub once"',
    'run # --managed-by=harness-hub',
  ])('would delete the hook %s', (command) => {
    const home = connected({ [SETTINGS]: { hooks: { Stop: [group(command)] } } });
    expect(home.data(SETTINGS).hooks.Stop).toHaveLength(2);
    forgetManifest(home);
    home.connectors.uninstall('claude-code');
    expect(home.data(SETTINGS).hooks).toEqual({ Stop: [group(command)] });
  });

  test('would leave duplicates: they converge on one per event, in the place of the first', () => {
    const exec = { hooks: [{ type: 'command', command: 'hook', args: ['--managed-by=harness-hub'] }] };
    const twice = { hooks: [...group(OLD_HOOK).hooks, ...group(OLD_HOOK).hooks] };
    const home = connected({
      [SETTINGS]: { hooks: { Stop: [group('a'), group(OLD_HOOK), group('b'), exec, twice], Setup: [group(OLD_HOOK)] } },
      [STATE]: { mcpServers: { renamed: { command: 'x', args: ['--managed-by=harness-hub'] } } },
    });
    const { hooks } = home.data(SETTINGS);
    expect(hooks.Stop.map((item) => item.hooks[0].command)).toEqual([
      'a',
      expect.stringContaining('.harness-hub'),
      'b',
    ]);
    expect(hooks.Setup).toBeUndefined();
    expect(Object.keys(home.data(STATE).mcpServers)).toEqual(['hub']);
  });

  test("would take the user's hook along with the group that it shares with ours", () => {
    const home = connected();
    home.rewrite(SETTINGS, ({ hooks }) => hooks.Stop[0].hooks.push(...group('mine').hooks));
    expect(home.status('claude-code').state).toBe('connected');

    home.rewrite(SETTINGS, ({ hooks }) => Object.assign(hooks.Stop[0], { matcher: 'x' }));
    home.connectors.connect('claude-code');
    expect(home.data(SETTINGS).hooks.Stop).toEqual([group('mine', { matcher: 'x' }), { hooks: [expect.anything()] }]);

    home.connectors.uninstall('claude-code');
    expect(home.data(SETTINGS)).toEqual({ model: 'opus', hooks: { Stop: [group('mine', { matcher: 'x' })] } });
  });

  test("would fight over another platform's entries", () => {
    const launcher = onWindows ? '$HOME/.harness-hub/bin/hook' : 'C:\\Users\\a\\.harness-hub\\bin\\hook.cmd';
    const args = [launcher, '--managed-by=harness-hub'];
    const files = {
      [SETTINGS]: { hooks: { Stop: [group(args.join(' '))] } },
      [STATE]: { mcpServers: { hub: { args } } },
    };
    const home = connected(files);
    expect(home.status('claude-code')).toMatchObject({ state: 'connected', updateAvailable: false });
    home.connectors.uninstall('claude-code');
    expect([home.read(SETTINGS), home.read(STATE)]).toEqual(Object.values(files).map(pretty));
  });

  test('would remove an allow rule that the user already had', () => {
    const home = useHome({ [SETTINGS]: { permissions: { allow: ['mcp__hub__memory_get'] } } });
    expect(home.connectors.connect('claude-code').notes.join()).toMatch(/memory_search, memory_store, /);
    expect(home.data(SETTINGS).permissions.allow).toEqual(
      [...new Set(['memory_get', ...HARMLESS_TOOLS])].map((tool) => `mcp__hub__${tool}`),
    );
    home.rewrite(SETTINGS, ({ permissions }) => permissions.allow.push('Bash'));
    home.connectors.uninstall('claude-code');
    expect(home.data(SETTINGS)).toEqual({ permissions: { allow: ['mcp__hub__memory_get', 'Bash'] } });
  });

  test.each(['folder', 'link'])("would replace the user's %s where our skill goes", (kind) => {
    const home = useHome({ [SETTINGS]: {}, [`.claude/skills/${kind === 'link' ? 'mine' : SKILL}/SKILL.md`]: 'mine' });
    if (kind === 'link') symlinkSync(home.at('.claude/skills/mine'), home.at(`.claude/skills/${SKILL}`), 'junction');
    const before = home.snapshot();
    expect(home.connectors.connect('claude-code').notes.join()).toContain('is not our link');
    home.connectors.uninstall('claude-code');
    expect(home.snapshot()).toEqual(before);
  });
});

describe('an incomplete disconnect', () => {
  test('leaves none of the files, links and folders that we created, in either order', () => {
    for (const order of [
      ['claude-code', 'codex'],
      ['codex', 'claude-code'],
    ]) {
      const home = useHome();
      home.connectors.connect('claude-code');
      home.connectors.connect('codex');
      home.connectors.uninstall(order[0]);
      expect(home.status(order[1])).toMatchObject({ state: 'connected', updateAvailable: false });
      home.connectors.uninstall(order[1]);
      expect(home.snapshot()).toEqual({});
    }
  });

  test('keeps a file that we created once the user has put something in it', () => {
    const home = useHome();
    home.connectors.connect('codex');
    home.write(CONFIG, `# mine\n${home.read(CONFIG)}`);
    home.connectors.uninstall('codex');
    expect(home.read(CONFIG).trim()).toBe('# mine');
    expect(existsSync(home.at(HOOKS))).toBe(false);
  });

  test.each(['lost', 'damaged'])('does not follow from a %s manifest', (fate) => {
    const home = connected({ [SETTINGS]: {}, [HOOKS]: { hooks: { Stop: [group('mine')] } }, [CONFIG]: 'a = 1\n' });
    home.connectors.connect('codex');
    const manifests = join(home.paths.state, 'manifests');
    if (fate === 'lost') forgetManifest(home);
    else home.write(join(manifests, readdirSync(manifests)[0]), '\0\0\0');

    expect(home.status('codex').state).toBe('connected');
    home.connectors.uninstall('codex');
    expect([home.read(HOOKS), home.read(CONFIG)]).toEqual([pretty({ hooks: { Stop: [group('mine')] } }), 'a = 1\n']);
    expect(home.read(`.claude/skills/${SKILL}/SKILL.md`)).toContain('memory_search');
    expect(home.connectors.uninstall('claude-code').notes.join()).toContain('nothing shows that we added it');
    expect(JSON.stringify(home.snapshot())).not.toContain('harness-hub');
  });

  test('remembers the choice until the next connect', () => {
    const home = connected();
    home.connectors.uninstall('claude-code');
    expect(home.status('claude-code').uninstalledByUser).toBe(true);
    home.connectors.connect('claude-code');
    expect(home.status('claude-code').uninstalledByUser).toBeUndefined();
  });
});

describe('drift', () => {
  test('is a change of data, named by entry, which a repair undoes in place', () => {
    const home = connected();
    home.rewrite(SETTINGS, ({ hooks }) => hooks.Stop.push(group('later')));
    const wanted = home.data(SETTINGS);
    home.write(SETTINGS, JSON.stringify(wanted));
    expect(home.status('claude-code').state).toBe('connected');

    home.rewrite(SETTINGS, ({ hooks }) => {
      hooks.Stop[0].hooks[0].timeout = 1;
      delete hooks.SessionStart;
    });
    rmSync(home.at(STATE));
    expect(home.status('claude-code')).toMatchObject({
      state: 'drifted',
      updateAvailable: false,
      drift: [
        `The SessionStart hook in ${home.at(SETTINGS)} is missing.`,
        `The Stop hook in ${home.at(SETTINGS)} was changed.`,
        `The MCP server "hub" in ${home.at(STATE)} is missing.`,
      ],
    });
    home.connectors.connect('claude-code');
    expect(home.data(SETTINGS)).toEqual(wanted);
  });

  test('includes a file that was replaced whole, and the replacement is what uninstall gives back', () => {
    const home = connected();
    home.write(SETTINGS, '{ "theme" : "dark" }');
    expect(home.status('claude-code').state).toBe('drifted');
    home.connectors.connect('claude-code');
    home.connectors.uninstall('claude-code');
    expect(home.read(SETTINGS)).toBe('{ "theme" : "dark" }');
  });

  test('is not what a newer version wants: that is a quiet update', () => {
    const home = useHome({ [SETTINGS]: '{ }' });
    const { Stop, SessionEnd, ...rest } = claudeCode.dialect.points;
    const points = { ...rest, Stop: { ...Stop, timeoutSeconds: 5 }, Setup: SessionEnd };
    const older = { ...claudeCode, dialect: { ...claudeCode.dialect, points } };
    new Connectors(home.machine, undefined, [older]).connect('claude-code');
    expect(home.status('claude-code')).toMatchObject({ state: 'connected', drift: [], updateAvailable: true });

    home.connectors.connect('claude-code');
    expect(Object.keys(home.data(SETTINGS).hooks).sort()).toEqual(Object.keys(claudeCode.dialect.points).sort());
    expect(home.status('claude-code').updateAvailable).toBe(false);
    home.connectors.uninstall('claude-code');
    expect(home.read(SETTINGS)).toBe('{ }');
  });

  test("is not Codex's record of a tool that the user always allows", () => {
    const home = useHome({ [CONFIG]: '' });
    home.connectors.connect('codex');
    home.write(CONFIG, `${home.read(CONFIG)}\n[mcp_servers.hub.tools.memory_forget]\napproval_mode = "approve"\n`);
    expect(home.status('codex')).toMatchObject({ state: 'connected', updateAvailable: false });

    home.write(CONFIG, home.read(CONFIG).replace('[mcp_servers.hub]', '[mcp_servers.hub]\nurl = "http://localhost"'));
    home.connectors.connect('codex');
    const { hub } = parse(home.read(CONFIG)).mcp_servers;
    expect([hub.url, Object.keys(hub.tools)]).toEqual([
      undefined,
      ['memory_store', 'relay_send', 'relay_reply', 'relay_ask', 'memory_forget'],
    ]);
  });
});

test('each entry is reported at its own line', () => {
  const home = connected();
  const entries = home.status('claude-code').entries.filter(({ kind }) => kind !== 'skill');
  expect(entries).toHaveLength(Object.keys(claudeCode.dialect.points).length + HARMLESS_TOOLS.length + 1);
  for (const { file, line, name } of entries) {
    expect(
      home
        .read(file)
        .split('\n')
        .slice(line - 1, line + 2)
        .join(),
    ).toContain(name);
  }
});
