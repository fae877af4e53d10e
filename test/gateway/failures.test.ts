import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { processStamp } from '../../src/core/processes/processes';
import { useInstalled } from '../support/hooks';
import { useSandbox } from '../support/useSandbox';
import {
  bearer,
  call,
  connect,
  http,
  INITIALIZE,
  mockHttpServer,
  mockServer,
  openSession,
  overHttp,
  rpc,
  start,
  startEverythingOnHttp,
  startGateway,
} from './support';

const reply = (response, id, headers = {}) =>
  response
    .writeHead(200, { 'content-type': 'application/json', ...headers })
    .end(JSON.stringify({ jsonrpc: '2.0', id, result: { protocolVersion: '2025-06-18' } }));
const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

async function expectFailure(gateway, message, cause) {
  expect((await gateway.ask(message)).error.message).toMatch(cause);
  expect(await gateway.exited).toBe(1);
  expect(gateway.stderr).toMatch(cause);
}

describe('a dead upstream is named with its cause, to the client and on stderr', () => {
  test.each([
    ['is not found', ['no-such-program'], /"no-such-program" could not be started: no-such-program was not found/],
    ['exits at start', ['node', '-e', 'console.error("no key"); process.exit(7)'], /exited with code 7.*no key/],
    ['closes its output', ['sh', '-c', 'exec >&-; sleep 60'], /closed its output/],
    ['floods', ['node', '-e', 'console.log("x".repeat(65 << 20)); process.stdin.resume()'], /over the limit of 64 MB/],
  ])('a command that %s', async (_, command, cause) => {
    await expectFailure(startGateway(useSandbox(), ['--', ...command]), INITIALIZE, cause);
  });

  test('with a client that says nothing', async () => {
    const gateway = startGateway(useSandbox(), ['--', 'no-such-program']);
    expect(await gateway.exited).toBe(1);
    expect(gateway.stderr).toContain('was not found');
  });

  test('a command that dies during a call fails every waiting call', async () => {
    const sandbox = useSandbox();
    const gateway = startGateway(sandbox, mockServer(sandbox).args);
    gateway.send(call(1, 'hang'));
    await expectFailure(gateway, call(2, 'die'), /"mock" exited with code 3.*out of cheese/);
    expect((await gateway.replyTo(1)).error.message).toContain('code 3');
  });

  test('an HTTP client is told too, and its next session has a new server', async () => {
    const sandbox = useSandbox();
    const url = await startGateway(sandbox, ['--http', ...mockServer(sandbox).args]).url();
    const client = await connect(overHttp(url, bearer(sandbox)));
    await expect(client.callTool({ name: 'die' })).rejects.toThrow('exited with code 3');
    const next = await connect(overHttp(url, bearer(sandbox)));
    expect(await next.callTool({ name: 'other' })).toEqual({ content: [] });

    const missing = await startGateway(sandbox, ['--http', '--', 'no-such-program']).url();
    await expect(connect(overHttp(missing, bearer(sandbox)))).rejects.toThrow('was not found');
  });

  test('a refused connection, without the key in the address', async () => {
    const { url, close } = await mockHttpServer(() => {});
    close();
    const gateway = startGateway(useSandbox(), ['--url', `${url}?key=hunter2`]);
    await expectFailure(gateway, INITIALIZE, /refused the connection to http:\/\/127\.0\.0\.1:\d+/);
    expect(gateway.stdout + gateway.stderr).not.toContain('hunter2');
  });

  test.each([
    [404, (path) => [{}, `Cannot POST ${path}`]],
    [307, (path) => [{ location: `http://localhost:1${path}/` }, '']],
  ])('HTTP %i, without the key in the path that it repeats', async (status, answerTo) => {
    const { url } = await mockHttpServer((_, response, { url: path }) => {
      const [headers, body] = answerTo(path);
      response.writeHead(status, headers).end(body);
    });
    const sandbox = useSandbox();
    const gateway = startGateway(sandbox, ['--url', `${url}/hunter2-key`]);
    await expectFailure(gateway, INITIALIZE, new RegExp(`HTTP ${status}`));
    expect(gateway.stdout + gateway.stderr).not.toContain('hunter2-key');
    expect(sandbox.hubFilesHolding('hunter2-key')).toEqual([]);
  });

  test.each([
    [401, /refused access \(HTTP 401\)/],
    [500, /HTTP 500.*bad \[redacted]/],
  ])('HTTP %i, without the token that it repeats', async (status, cause) => {
    const { url } = await mockHttpServer((_, response) => response.writeHead(status).end('bad hunter2'));
    const sandbox = useSandbox();
    const gateway = startGateway(sandbox, ['--url', url, '--bearer-env', 'KEY'], { KEY: 'hunter2' });
    await expectFailure(gateway, INITIALIZE, cause);
    expect(sandbox.hubFilesHolding('hunter2')).toEqual([]);
  });

  test('the reference server on HTTP, killed during a call', async () => {
    const sandbox = useSandbox();
    const server = startEverythingOnHttp(sandbox);
    const gateway = startGateway(sandbox, ['--url', await server.url()]);
    const slow = call(1, 'trigger-long-running-operation', { duration: 100, steps: 1000 });
    gateway.send(INITIALIZE);
    gateway.send({ ...slow, params: { ...slow.params, _meta: { progressToken: 1 } } });
    await expect.poll(() => gateway.stdout).toContain('notifications/progress');
    server.child.kill('SIGKILL');
    expect((await gateway.replyTo(1)).error.message).toContain('refused the connection');
  });
});

test('an HTTP upstream gets its headers, and a broken stream fails or resumes its own call only', async () => {
  const seen = [];
  const { url } = await mockHttpServer(({ id, method }, response, { headers, method: verb }) => {
    seen.push({ verb, ...headers });
    if (headers['last-event-id']) stream(response).end('data: {"jsonrpc":"2.0","id":3,"result":{"late":true}}\n\n');
    else if (method === 'cut') stream(response).write(': hello\n\n', () => response.destroy());
    else if (method === 'mute') response.writeHead(202).end();
    else if (method === 'later') stream(response).end('id: e1\nretry: 10\ndata: \n\n');
    else if (method === 'gone') response.writeHead(404).end();
    else reply(response, id, { 'mcp-session-id': 's1' });
  });
  const args = ['--url', url, '--bearer-env', 'A', '--header-env', 'X-Api-Key=B'];
  const gateway = startGateway(useSandbox(), args, { A: 'a1\n', B: 'b2' });
  gateway.send(INITIALIZE);
  expect((await gateway.ask(rpc(1, 'cut'))).error.message).toContain('ended before the reply');
  expect((await gateway.ask(rpc(2, 'mute'))).error.message).toContain('ended before the reply');
  expect((await gateway.ask(rpc(3, 'later'))).result).toEqual({ late: true });
  await expectFailure(gateway, rpc(4, 'gone'), /ended this session/);

  const session = { 'mcp-session-id': 's1', 'mcp-protocol-version': '2025-06-18' };
  for (const each of seen.slice(1))
    expect(each).toMatchObject({ authorization: 'Bearer a1', 'x-api-key': 'b2', ...session });
  expect(seen.at(-1).verb).toBe('DELETE');
});

test('requests that come just before stdin closes are answered, and a banner on stdout is kept from the client', async () => {
  const sandbox = useSandbox();
  const server = mockServer(sandbox, { ping: 'Welcome!\n{"jsonrpc":"2.0","id":1,"result":{}}' });
  const gateway = startGateway(sandbox, server.args);
  await gateway.ask(INITIALIZE);
  gateway.child.stdin.end(JSON.stringify(rpc(1, 'ping')));
  expect(await gateway.exited).toBe(0);
  expect(gateway.messages().map(({ id }) => id)).toEqual([0, 1]);
  expect(gateway.stderr).toContain('not JSON: Welcome!');
});

test('what is nested too deeply to judge gets an error, and the gateway goes on', async () => {
  const sandbox = useSandbox();
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const tools = `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a","inputSchema":${deep}}]}}`;
  const gateway = startGateway(sandbox, mockServer(sandbox, { 'tools/list': tools }).args);
  expect((await gateway.ask(rpc(1, 'tools/list'))).error.message).toContain('nested too deeply');
  expect(await gateway.ask(call(2, 'other'))).toHaveProperty('result');
  gateway.send(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"a","arguments":{"a":${deep}}}}`);
  expect((await gateway.replyTo(3)).result).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('nested too deeply') }],
  });
  expect(await gateway.ask(rpc(4, 'ping'))).toHaveProperty('result');
});

describe('leaks: a server that ignores its stdin and SIGTERM ends, with its own child', () => {
  const expectEnded = async (server) => {
    expect(server.pids()).toHaveLength(2);
    await expect.poll(() => server.pids().filter(processStamp)).toEqual([]);
  };

  test.each([
    ['stdin closes', (gateway) => gateway.child.stdin.end()],
    ['the gateway is asked to end', (gateway) => gateway.child.kill('SIGTERM')],
    ['the gateway is killed', (gateway) => gateway.child.kill('SIGKILL')],
    ['the server itself dies', (gateway) => gateway.send(call(1, 'die'))],
  ])('when %s', async (_, end) => {
    const sandbox = useSandbox();
    const server = mockServer(sandbox, { stubborn: true });
    const gateway = startGateway(sandbox, server.args);
    await gateway.ask(INITIALIZE);
    end(gateway);
    await gateway.exited;
    await expectEnded(server);
  });

  test('when its HTTP session is deleted, after being asked to', async () => {
    const sandbox = useSandbox();
    const server = mockServer(sandbox, { stubborn: true });
    const gateway = startGateway(sandbox, ['--http', ...server.args]);
    const url = await gateway.url();
    await http(url, await openSession(url, bearer(sandbox)), '', 'DELETE');
    await expectEnded(server);
    await expect.poll(() => gateway.stderr).toContain('asked to end');
  });
});

test.each([
  [[], 2, 'either'],
  [['--url', 'http://127.0.0.1/', '--', 'x'], 2, 'either'],
  [['--port', '1', '--', 'x'], 2, 'need --http'],
  [['--http', '--port', '70000', '--', 'x'], 2, 'whole number'],
  [['--bearer-env', 'A', '--', 'x'], 2, 'need --url'],
  [['--url', 'localhost:1'], 1, 'http or https'],
  [['--url', 'http://me:hunter2@127.0.0.1/'], 1, 'variable'],
  [['--url', 'http://127.0.0.1/', '--bearer-env', 'UNSET'], 1, 'UNSET is not set'],
  [['--url', 'http://127.0.0.1/', '--header-env', 'X-Key: hunter2'], 1, 'Header=VARIABLE'],
  [['--project', 'nowhere', '--', 'x'], 1, 'not a folder'],
])('`gateway %j` is refused', async (args, code, cause) => {
  const ran = await useSandbox().cli(['gateway', ...args]);
  expect(ran).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(cause) });
  expect(ran.stderr).not.toContain('hunter2');
});

const TELLS_OPTIONS = `process.stdin.on('data', (line) => {
  console.error('working');
  setImmediate(console.log, JSON.stringify({ id: JSON.parse(line).id, result: { options: process.env.NODE_OPTIONS } }));
})`;

test.runIf(process.platform !== 'win32')('a server gets the NODE_OPTIONS that the launcher was given', async () => {
  const sandbox = useInstalled();
  const command = [join(sandbox.paths.bin, 'harness-hub'), 'gateway', '--', process.execPath, '-e', TELLS_OPTIONS];
  const gateway = start(sandbox, command, { NODE_OPTIONS: '--use-openssl-ca' });
  expect((await gateway.ask(INITIALIZE)).result).toEqual({ options: '--use-openssl-ca' });
});

test("a server's log does not end a gateway whose stderr nobody reads", async () => {
  const gateway = startGateway(useSandbox(), ['--', process.execPath, '-e', TELLS_OPTIONS]);
  await once(gateway.child.stderr.destroy(), 'close');
  gateway.send(INITIALIZE);
  gateway.child.stdin.end();
  expect(await gateway.exited).toBe(0);
  expect(gateway.messages()).toMatchObject([{ id: INITIALIZE.id }]);
});
