import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { claudeCode } from '../../src/connectors/harnesses/claude-code';
import { CONFIG, onWindows, SETTINGS, STATE, snapshot, useHome } from './homes';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const GITHUB = { command: 'npx', args: ['-y', 'github-mcp'], env: { GITHUB_TOKEN: '${GITHUB_TOKEN}' } };
const CODEX_GITHUB =
  '[mcp_servers.github]\ncommand = "npx"\nargs = ["-y", "github-mcp"]\nenv_vars = ["GITHUB_TOKEN"]\n';

const homeWith = (mcpServers, codex = '# mine\n', options = {}) =>
  useHome({ [SETTINGS]: {}, [STATE]: { mcpServers }, [CONFIG]: codex }, options);
const copy = (home, name, to, more = {}) =>
  home.connectors.copyServer({ name, to: [to].flat(), projects: [home.project], ...more });
const inCodex = (home, name) => parseToml(home.read(CONFIG)).mcp_servers[name];
const listed = (home) => home.connectors.servers([home.project]);

describe('listing', () => {
  test('copies that differ only in shape agree, and our own server is left out', () => {
    const home = homeWith({ github: { type: 'stdio', ...GITHUB, timeout: 5 } }, CODEX_GITHUB);
    home.connectors.connect('claude-code');
    expect(listed(home).servers).toMatchObject([
      { name: 'github', differences: [], copies: [{ harness: 'claude-code', line: 3 }, { harness: 'codex' }] },
    ]);
  });

  test("Claude Code's private servers count in their own project only, and can be copied into its files", () => {
    const home = homeWith({});
    const projects = { [home.project.replaceAll('\\', '/')]: { mcpServers: { github: GITHUB } } };
    home.rewrite(STATE, (state) => Object.assign(state, { projects }));
    expect(home.connectors.servers([home.folder('other')]).servers).toEqual([]);
    copy(home, 'github', 'claude-code', { into: home.project });
    expect(listed(home).servers[0].copies.map(({ file }) => file)).toEqual([
      join(home.project, '.mcp.json'),
      home.at(STATE),
    ]);
  });

  test('an id that YAML holds as a bare number is copied with all its digits', () => {
    const home = homeWith({});
    home.write(
      home.at('.hermes/config.yaml'),
      'mcp_servers:\n  chat:\n    command: x\n    env:\n      GUILD: 1234567890123456789\n',
    );
    copy(home, 'chat', 'codex');
    expect(inCodex(home, 'chat').env).toEqual({ GUILD: '1234567890123456789' });
  });

  test('a difference is named by its field', () => {
    const home = homeWith({ github: { ...GITHUB, args: [], env: { GITHUB_TOKEN: TOKEN } } }, CODEX_GITHUB);
    expect(listed(home).servers[0].differences).toEqual(['args', 'env GITHUB_TOKEN']);
  });

  test('a broken file hides only its own servers, and an odd entry is listed but not copied', () => {
    const home = homeWith({ github: GITHUB, odd: { type: 'ws', url: 'wss://example.com' } }, 'model = \n');
    const { servers, unreadable } = listed(home);
    expect(servers.map(({ copies }) => copies[0].transport)).toEqual(['stdio', 'unknown']);
    expect(unreadable).toMatchObject([{ file: home.at(CONFIG), line: 1 }]);
    expect(() => copy(home, 'odd', 'codex')).toThrow('no command or URL');
    expect(() => copy(home, 'github', 'codex')).toThrow('cannot be read as TOML');
  });

  test.each([
    { command: 'x', env: { ANYTHING: 'hunter2' } },
    { command: 'x', env: { KEY: '${KEY:-hunter2}' } },
    { command: 'x', args: ['--api-key', 'hunter2'] },
    { command: 'x', args: ['--key=hunter2'] },
    { command: 'x', args: ['-u', 'me:hunter2'] },
    { command: 'x', args: ['Server=db;Password=my hunter2;Pooling=true'] },
    { command: 'x', args: ['--password', '$hunter2'] },
    { command: 'sh', args: ['-c', 'x --verbose --auth "hunter2"'] },
    { command: 'x', args: ['-e', 'DB_PASS=hunter2'] },
    { command: 'x', args: ['--header', 'X-Auth:hunter2'] },
    { command: 'x', args: ['--headers', 'Authorization', 'hunter2'] },
    { command: 'x', args: ['--config', '{"apiKey":"hunter2"}'] },
    { command: 'x', args: ['postgres://me:hunter2@db/app'] },
    { type: 'http', url: 'https://example.com/mcp?code=hunter2' },
    { type: 'http', url: 'https://example.com/s/hunter2-9f3c-41d7-b2e8/mcp' },
    { type: 'http', url: 'https://example.com/mcp', headers: { 'X-Custom': 'hunter2' } },
  ])('no secret is shown, in the list or in a preview: %j', (entry) => {
    const home = homeWith({ s: entry });
    const plan = home.connectors.planCopyServer.bind(home.connectors);
    const shown = [listed(home), attempt(() => plan({ name: 's', to: ['codex'], projects: [] }))];
    expect(shown[0].servers).toHaveLength(1);
    expect(JSON.stringify(shown)).not.toContain('hunter2');
  });
});

describe('copying', () => {
  test('references stay references, the rest of the file stays, and a rerun writes nothing', () => {
    const headers = { Authorization: 'Bearer ${DOCS_TOKEN}', 'X-Org': '${ORG}', 'X-Tier': 'free' };
    const home = homeWith({ github: GITHUB, docs: { type: 'http', url: 'https://example.com/mcp', headers } });
    home.env.GITHUB_TOKEN = TOKEN;
    for (const name of ['github', 'docs']) copy(home, name, 'codex');
    expect(inCodex(home, 'github')).toEqual({ command: 'npx', args: GITHUB.args, env_vars: ['GITHUB_TOKEN'] });
    expect(inCodex(home, 'docs')).toEqual({
      url: 'https://example.com/mcp',
      bearer_token_env_var: 'DOCS_TOKEN',
      env_http_headers: { 'X-Org': 'ORG' },
      http_headers: { 'X-Tier': 'free' },
    });
    expect(home.read(CONFIG)).toMatch(/^# mine\n/);
    expect(copy(home, 'docs', 'codex')).toEqual({ changes: [], notes: [] });
  });

  test.each([
    [{ command: 'x', args: ['${DIR}'] }, 'refers to the variable DIR'],
    [{ command: 'x', env: { A: '${B}' } }, 'under its own name'],
    [{ command: 'x', env: { A: '${A:-1}' } }, 'default value'],
    [{ command: '${CLAUDE_PROJECT_DIR}/x' }, 'only the harness that it comes from'],
    [{ type: 'sse', url: 'https://example.com/events' }, 'no SSE servers'],
  ])('what the target cannot express is refused with the reason: %j', (entry, reason) => {
    const home = homeWith({ s: entry });
    const before = home.snapshot();
    expect(() => copy(home, 's', 'codex')).toThrow(reason);
    expect(home.snapshot()).toEqual(before);
  });

  test.each([
    ['args = ["${HOME}"]', 'would take for a variable'],
    ['cwd = "/srv"', 'working folder'],
  ])('a copy that would mean something else is refused: %s', (line, reason) => {
    expect(() => copy(homeWith({}, `[mcp_servers.s]\ncommand = "x"\n${line}\n`), 's', 'claude-code')).toThrow(reason);
  });

  test.each([
    ['.gemini', { url: 'https://example.com/mcp' }, 'http'],
    ['.gemini', { url: 'https://example.com/sse' }, 'sse'],
    ['.gemini', { url: 'https://example.com/mcp', type: 'sse' }, 'sse'],
    ['.qwen', { url: 'https://example.com/mcp' }, 'sse'],
  ])('a URL keeps the transport that its harness gives it: %s %j', (root, s, type) => {
    const home = homeWith({});
    home.write(home.at(`${root}/settings.json`), JSON.stringify({ mcpServers: { s } }));
    copy(home, 's', 'claude-code');
    expect(JSON.parse(home.read(STATE)).mcpServers.s).toEqual({ type, url: s.url });
  });

  test('a reference or placeholder is never copied as plain text, whichever harness holds it', () => {
    const home = homeWith({});
    const mcpServers = {
      s: { command: 'x', env: { TOKEN: '${env:TOKEN}' } },
      here: { command: 'x', args: ['${workspaceFolder}'] },
    };
    home.write(home.at('.cline/data/settings/cline_mcp_settings.json'), JSON.stringify({ mcpServers }));
    copy(home, 's', 'codex');
    expect(inCodex(home, 's')).toEqual({ command: 'x', args: [], env_vars: ['TOKEN'] });
    expect(() => copy(home, 'here', 'codex')).toThrow('only the harness that it comes from');
  });

  test("a password that starts with a dollar sign, or follows a slash, stays out of a project's file", () => {
    const home = homeWith({
      s: { command: 'x', env: { DB_PASSWORD: '$hunter2', API_KEY: '$MY_KEY', ORACLE: 'app/hunter2@db' } },
    });
    copy(home, 's', 'claude-code', { into: home.project });
    const { env } = JSON.parse(home.read(join(home.project, '.mcp.json'))).mcpServers.s;
    expect(env).toEqual({ DB_PASSWORD: '${DB_PASSWORD}', API_KEY: '$MY_KEY', ORACLE: '${ORACLE}' });
  });

  test('keys that widen permissions are never carried over, and are named', () => {
    const own = { trust: true, alwaysAllow: ['a'], autoApprove: ['a'], default_tools_approval_mode: 'approve' };
    const home = homeWith({ s: { command: 'x', ...own } });
    expect(copy(home, 's', 'codex').notes.join()).toContain(Object.keys(own).join(', '));
    expect(inCodex(home, 's')).toEqual({ command: 'x', args: [] });
  });

  test.each([
    [{ excludeTools: ['drop_table'] }, true],
    [{ enabled_tools: [] }, true],
    [{ tools: { include: ['query'] } }, true],
    [{ tools: ['*'], disabledTools: [] }, false],
    [{ tools: { query: { approval_mode: 'approve' } } }, false],
  ])('tools that %j holds back are offered only when asked', (own, isFilter) => {
    const home = homeWith({ s: { command: 'x', ...own } });
    if (isFilter) expect(() => copy(home, 's', 'codex')).toThrow('--all-tools');
    const { notes } = copy(home, 's', 'codex', { allTools: isFilter });
    expect(notes.join().includes('offers all')).toBe(isFilter);
    expect(inCodex(home, 's')).toEqual({ command: 'x', args: [] });
  });

  test('a different server of that name is replaced only when asked, and backed up', () => {
    const home = homeWith({ github: GITHUB }, '[mcp_servers.github]\ncommand = "old-one"\n');
    expect(() => copy(home, 'github', 'codex')).toThrow(/differs in command.*--replace/);
    expect(() => copy(home, 'github', 'codex', { into: home.project })).toThrow('Choose one with --from');
    copy(home, 'github', 'codex', { replace: true });
    expect(inCodex(home, 'github').command).toBe('npx');
    expect(home.hubFilesHolding('old-one')).toHaveLength(1);
  });

  test('no file is created that would hide the servers in an older one', () => {
    const home = homeWith({ github: GITHUB });
    home.write('.codebuddy/mcp.json', '{"mcpServers":{"old":{"command":"x"}}}');
    copy(home, 'github', 'codebuddy');
    expect(Object.keys(snapshot(home.at('.codebuddy')))).toEqual(['mcp.json']);
    expect(Object.keys(home.data('.codebuddy/mcp.json').mcpServers)).toEqual(['old', 'github']);
  });

  test('one target with an obstacle stops them all', () => {
    const servers = (site) =>
      claudeCode.wiring
        .servers(site)
        .map((list) => ({ ...list, file: { ...list.file, path: site.inHome('b.json') }, obstacle: 'Start it once.' }));
    const blocked = { ...claudeCode, id: 'blocked', wiring: { ...claudeCode.wiring, servers } };
    const home = homeWith({ github: GITHUB }, '', { harnesses: [claudeCode, blocked] });
    home.write(join(home.project, '.mcp.json'), '{"mcpServers":{"s":{"command":"x"}}}');
    const before = home.snapshot();
    expect(() => copy(home, 's', ['claude-code', 'blocked'])).toThrow('Start it once.');
    expect(home.snapshot()).toEqual(before);
  });

  test.each(['before', 'after'])(
    'uninstall leaves a copy that was made %s connecting, in a file we created',
    (when) => {
      const home = useHome({ [SETTINGS]: {}, [CONFIG]: CODEX_GITHUB });
      if (when === 'after') home.connectors.connect('claude-code');
      copy(home, 'github', 'claude-code');
      home.connectors.connect('claude-code');
      expect(home.status('claude-code').state).toBe('connected');
      home.connectors.uninstall('claude-code');
      expect(home.data(STATE)).toEqual({ mcpServers: { github: { type: 'stdio', ...GITHUB } } });
    },
  );
});

describe('copying into a project', () => {
  test('a secret becomes a reference, and plain settings stay', () => {
    const home = homeWith({
      local: {
        command: 'x',
        args: ['ghcr.io/a/auth-mcp:latest', 'n8n-k8s-ec2-server'],
        env: { PW: '1234', OTHER: TOKEN, LEVEL: 'debug' },
      },
      docs: { type: 'http', url: 'https://auth.example.com:8443/mcp', headers: { Authorization: 'Bearer abc' } },
    });
    const notes = ['local', 'docs'].flatMap((name) => copy(home, name, 'claude-code', { into: home.project }).notes);
    expect(home.data(join(home.project, '.mcp.json')).mcpServers).toMatchObject({
      local: { env: { PW: '${PW}', OTHER: '${OTHER}', LEVEL: 'debug' } },
      docs: { headers: { Authorization: 'Bearer ${DOCS_TOKEN}' } },
    });
    expect(notes).toHaveLength(3);
    expect(copy(home, 'local', 'claude-code', { into: home.project }).changes).toEqual([]);
  });

  test.each([
    { command: 'x', args: ['--token', 'abc'] },
    { command: 'x', args: [TOKEN] },
    { type: 'http', url: 'https://example.com/mcp?api_key=abc' },
  ])('a secret in an argument or URL refuses the copy: %j', (entry) => {
    const home = homeWith({ s: entry });
    expect(() => copy(home, 's', 'claude-code', { into: home.project })).toThrow('seems to hold a secret');
    expect(snapshot(home.project)).toEqual({});
  });

  test('a link out of the project is not followed', () => {
    const home = homeWith({ github: GITHUB });
    mkdirSync(home.at('elsewhere'));
    symlinkSync(home.at('elsewhere'), join(home.project, '.codex'), onWindows ? 'junction' : 'dir');
    expect(() => copy(home, 'github', 'codex', { into: home.project })).toThrow('leads out of the project');
  });
});

test('the command lists, previews without writing or showing a secret, copies, and fails with a reason', async () => {
  const neighbour = '[mcp_servers.other]\ncommand = "y"\nenv = { X = "neighbour-secret" }\n';
  const home = homeWith({ github: { ...GITHUB, env: { GITHUB_TOKEN: TOKEN } } }, neighbour);
  const preview = await home.cli(['servers', 'copy', 'github', 'codex', '--dry-run']);
  expect(preview.stdout).toContain('+[mcp_servers.github]');
  expect(home.read(CONFIG)).toBe(neighbour);
  const copied = await home.json(['servers', 'copy', 'github', 'codex']);
  expect(copied.changes).toMatchObject([{ path: home.at(CONFIG), action: 'change' }]);
  expect(inCodex(home, 'github').env).toEqual({ GITHUB_TOKEN: TOKEN });
  const list = await home.cli(['servers']);
  expect(list.stdout).toMatch(/^github\n {2}claude-code \(stdio\): npx -y github-mcp with GITHUB_TOKEN.*\n {2}codex/);
  expect(JSON.stringify([preview, copied, list, await home.json(['servers'])])).not.toMatch(/ghp_|neighbour-secret/);
  expect(await home.cli(['servers', 'copy', 'nope', 'codex'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no server "nope"'),
  });
  expect((await home.cli(['servers', 'copy', 'github', 'nope'])).code).toBe(2);
});

function attempt(operation) {
  try {
    return operation();
  } catch (error) {
    return error.message;
  }
}

test('the skills command lists a skill and shares it', async () => {
  const home = useHome({ '.claude/skills/release/SKILL.md': 'Cut it.', [CONFIG]: '' });
  const folder = home.at('.claude/skills/release');
  await home.cli(['skills', 'share', folder, '--dry-run']);
  expect((await home.json(['skills'])).skills).toMatchObject([{ name: 'release', harnesses: ['claude-code'] }]);
  await home.json(['skills', 'share', folder]);
  expect((await home.cli(['skills'])).stdout).toContain('release: every harness');
  expect((await home.cli(['skills', 'share', home.project])).stderr).toContain('has no SKILL.md');
});
