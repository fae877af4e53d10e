import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hostToBind, isOwnHost } from '../../src/mcp/http/address';
import { Listener } from '../../src/mcp/http/listener';
import { serveSession } from '../../src/mcp/server';
import { useSandbox } from '../support/useSandbox';
import {
  bearer,
  CLI,
  connect,
  http,
  INITIALIZE,
  mockServer,
  openSession,
  overHttp,
  rpc,
  start,
  startGateway,
} from './support';

describe.each(['mcp', 'gateway'])('%s --http', (kind) => {
  const commandIn = (sandbox, ...options) => [
    kind,
    '--http',
    ...options,
    ...(kind === 'mcp' ? [] : mockServer(sandbox).args),
  ];

  test('open local API: only the holder of the token is served, and no web page', async () => {
    const sandbox = useSandbox();
    const listener = start(sandbox, [...CLI, ...commandIn(sandbox)]);
    const url = await listener.url();
    const { port } = new URL(url);
    const token = (await sandbox.cli(['gateway', 'token'])).stdout.trim();
    const good = { authorization: `Bearer ${token}` };
    const statusOf = async (headers, body = INITIALIZE, method = 'POST', to = url) => {
      const response = await http(to, headers, body, method);
      expect(Object.keys(response.headers).join()).not.toContain('access-control');
      return response.status;
    };

    for (const method of ['GET', 'POST', 'DELETE', 'OPTIONS'])
      for (const path of ['/mcp', '/', `/mcp?token=${token}`])
        expect(await statusOf({}, '', method, new URL(path, url))).toBe(401);
    for (const authorization of ['Bearer', token, `Bearer ${token}0`, `Bearer ${token.slice(1)}`, `Basic ${token}`])
      expect(await statusOf({ authorization })).toBe(401);
    for (const host of [`evil.example:${port}`, 'localhost.evil.example', '127.0.0.1.evil.example', 'x@localhost'])
      expect(await statusOf({ ...good, host })).toBe(403);
    for (const origin of ['https://evil.example', 'null', 'http://127.0.0.1:1'])
      expect(await statusOf({ ...good, origin })).toBe(403);
    expect(await statusOf(good, INITIALIZE, 'POST', new URL('/other', url))).toBe(404);
    expect(await statusOf(good, '{')).toBe(400);
    expect(await statusOf(good, rpc(1, 'ping'))).toBe(400);
    expect(await statusOf({ ...good, 'mcp-session-id': 'made-up' }, rpc(1, 'ping'))).toBe(404);
    for (const framing of [{}, { 'transfer-encoding': 'chunked' }])
      expect(await statusOf({ ...good, ...framing }, ' '.repeat(17 << 20))).toBe(413);
    expect(await statusOf({ ...good, host: `localhost:${port}` })).toBe(200);

    const file = join(sandbox.paths.gateway, 'token');
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(sandbox.hubFilesHolding(token)).toEqual([file]);
    expect(listener.stdout + listener.stderr + (await sandbox.cli(['gateway', 'status'])).stdout).not.toContain(token);

    const session = await openSession(url, good);
    const rotated = await sandbox.json(['gateway', 'token', '--rotate']);
    expect(await statusOf(session, rpc(1, 'ping'))).toBe(401);
    expect(await statusOf({ ...session, authorization: `Bearer ${rotated.token}` }, rpc(1, 'ping'))).toBe(200);
    sandbox.write(file, '');
    expect(await statusOf({ authorization: 'Bearer ' })).toBe(401);
  });

  test('is listed while it runs, and a second one on its port says so', async () => {
    const sandbox = useSandbox();
    const listener = start(sandbox, [...CLI, ...commandIn(sandbox)]);
    const url = await listener.url();
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    const second = await sandbox.cli(commandIn(sandbox, '--port', new URL(url).port));
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('already in use') });
    expect((await sandbox.json(['gateway', 'status'])).listeners).toMatchObject([
      { kind, url, pid: listener.child.pid },
    ]);

    await connect(overHttp(url, bearer(sandbox)));
    listener.child.kill(kind === 'mcp' ? 'SIGKILL' : 'SIGTERM');
    expect(await listener.exited).toBe(kind === 'mcp' ? null : 0);
    expect((await sandbox.json(['gateway', 'status'])).listeners).toEqual([]);
  });

  test('refuses another address, whatever a file or a variable says', async () => {
    const sandbox = useSandbox();
    const wish = { allowRemote: true, host: '0.0.0.0' };
    sandbox.write(sandbox.paths.settings, JSON.stringify({ ...wish, gateway: wish, mcp: wish }));
    const env = { HARNESS_HUB_ALLOW_REMOTE: '1', ALLOW_REMOTE: '1', HOST: '0.0.0.0' };
    // An address reserved for documentation, so that even a faulty listener could not bind it.
    const refused = await sandbox.cli(commandIn(sandbox, '--host', '192.0.2.1'), { env });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('--allow-remote') });
    expect(await start(sandbox, [...CLI, ...commandIn(sandbox)], env).url()).toContain('//127.0.0.1:');
  });
});

test.each(['0.0.0.0', '::', '', '0', '10.0.0.1', '::ffff:10.0.0.1', '127.0.0.1.example', 'example.com'])(
  'the address %j needs --allow-remote',
  (host) => {
    expect(() => hostToBind({ host, port: 0, allowRemote: false })).toThrow('--allow-remote');
    expect(hostToBind({ host, port: 0, allowRemote: true })).toBe(host);
  },
);

test('a remote listener answers to addresses and its own name, and to no other name', () => {
  const address = { host: 'Box.example', port: 1, allowRemote: true };
  const hosts = ['192.0.2.1:1', '[2001:db8::1]:1', 'box.example:1', '[::1]', 'evil.example:1'];
  expect(hosts.map((host) => isOwnHost(host, address))).toEqual([true, true, true, true, false]);
});

test('wrong project scope: over HTTP the memory tools do not take the folder of the server for the project', async () => {
  const sandbox = useSandbox();
  const client = await connect(overHttp(await start(sandbox, [...CLI, 'mcp', '--http']).url(), bearer(sandbox)));
  const store = (input) => client.callTool({ name: 'memory_store', arguments: { text: 'Tea at four.', ...input } });
  expect(await store({})).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('Cannot tell') }] });
  const project = sandbox.folder('other');
  await store({ project });
  expect(await sandbox.records(project)).toMatchObject([{ text: 'Tea at four.' }]);
  expect(await sandbox.records()).toEqual([]);
});

test('what a server says while the client has no stream open is kept for the next one', async () => {
  const sandbox = useSandbox();
  const server = mockServer(sandbox, { after: rpc('r', 'roots/list') });
  const url = await startGateway(sandbox, ['--http', ...server.args]).url();
  const session = await openSession(url, bearer(sandbox));
  await http(url, session, rpc(undefined, 'notifications/initialized'));
  await expect.poll(server.heard).toHaveLength(2);
  expect(await (await http(url, session, rpc(1, 'ping'))).text()).toContain('roots/list');
});

describe('leaks: sessions', () => {
  async function listening() {
    const sandbox = useSandbox();
    const serve = (client) => serveSession(sandbox.machine, undefined, undefined, client);
    const address = { host: 'localhost', port: 0, allowRemote: false };
    const listener = new Listener(sandbox.paths, address, { kind: 'mcp', name: 'hub', serve });
    onTestFinished(() => listener.close());
    const url = await listener.start();
    return {
      open: () => openSession(url, bearer(sandbox)),
      hold: (session) => http(url, session, '', 'GET'),
      statusOf: async (session, body = rpc(1, 'ping')) =>
        (await http(url, { ...bearer(sandbox), ...session }, body)).status,
    };
  }

  test('past the limit an abandoned one makes room, and those in use do not', async () => {
    const { open, hold, statusOf } = await listening();
    const abandoned = await open();
    for (let count = 0; count < 32; count++) expect((await hold(await open())).status).toBe(200);
    expect(await statusOf(abandoned)).toBe(404);
    expect(await statusOf({}, INITIALIZE)).toBe(503);
  });

  test('one that is idle for half an hour is closed, and one with a stream open is not', async () => {
    const { open, hold, statusOf } = await listening();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const [idle, held] = [await open(), await open()];
    await hold(held);
    vi.advanceTimersByTime(31 * 60_000);
    expect([await statusOf(idle), await statusOf(held)]).toEqual([404, 200]);
  });
});
