import { expect, onTestFinished, test } from 'vitest';
import { HubClient } from '../../src/hookServer/client';
import { targetOf } from '../../src/mcp/gateway/target';
import { runtimeFolder } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';
import { bearer, call, http, mockServer, openSession, rpc, setRule, startGateway } from './support';

const DENIED = { result: { isError: true, content: [{ text: expect.stringContaining('Echoes are forbidden') }] } };

/** Stands in for an editor that shows the guard's questions. */
async function attend(sandbox) {
  const hub = new HubClient(sandbox.machine, runtimeFolder);
  await hub.call('status', {});
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const scope = { caller: { kind: 'user', folder: sandbox.project }, showsQuestions: true };
  await new Promise((onConnect) => hub.follow(scope, { onEvent() {}, onConnect }, leaving.signal));
  const waiting = async (count) => {
    await expect.poll(() => hub.call('questions', {})).toHaveLength(count);
    return hub.call('questions', {});
  };
  return { waiting, answer: async (answer) => hub.call('answer', { id: (await waiting(1))[0].id, answer }) };
}

test('unknown methods and members, and numbers beyond 2^53, pass byte for byte both ways', async () => {
  const sandbox = useSandbox();
  const reply = '{"jsonrpc":"2.0", "id":1,"result":{"n":12345678901234567890,"x":1.0,"q":"\\"\\\\"},"extra":[]}';
  const server = mockServer(sandbox, { 'tools/call': reply });
  const gateway = startGateway(sandbox, server.args);
  const lines = [
    '{"jsonrpc":"2.0","method":"vendor/hello","params":[1],"trace":"t"}',
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"n":98765432109876543210},"z":1}}',
  ];
  gateway.child.stdin.write(`\ufeff${lines.join('\r\n')}\r\n`);
  await gateway.replyTo(1);
  expect(server.heard()).toEqual(lines);
  expect(gateway.stdout).toBe(`${reply}\n`);
});

test('guard miss: no form of a denied call reaches the server', async () => {
  const sandbox = useSandbox();
  setRule(sandbox, 'mock/echo');
  const server = mockServer(sandbox);
  const gateway = startGateway(sandbox, server.args);
  const echo = JSON.stringify(call(20, 'echo'));

  gateway.send(call(undefined, 'echo'));
  gateway.send(call(null, 'echo'));
  gateway.send([call(1, 'echo'), [call(2, 'echo')], rpc(3, 'ping')]);
  gateway.send(`{"id":21,"x":\r${echo}\r,"method":"ping"}`);
  gateway.send('{"id":22,"method":"tools/call","params":{"name":"echo"},"method":"ping","params":{}}');
  gateway.send('{"id":23,"method":"tools/call","params":{"name":"echo","name":"other"}}');
  gateway.send('{"id":24,"method":"tools\\/call","params":{"name":"\\u0065cho"}}');
  for (const id of [1, 20, 24]) expect(await gateway.replyTo(id)).toMatchObject(DENIED);
  expect(await gateway.ask({ ...call(4, 'echo'), method: 'Tools/Call ' })).toMatchObject(DENIED);
  expect(await gateway.ask({ ...call(5, 'echo'), result: {} })).toMatchObject(DENIED);

  const malformed = [
    rpc(6, 'tools/call'),
    rpc(7, 'tools/call', ['echo', {}]),
    rpc(8, 'tools/call', { name: ['echo'] }),
    rpc(9, 'tools/call', { name: 'other', Name: 'echo' }),
    rpc(10, 'tools/call', { name: 'other', arguments: '"echo"' }),
    rpc(11, ['tools/call'], { name: 'echo' }),
    { ...rpc(12, 'ping', { name: 'echo' }), METHOD: 'tools/call' },
    { ...call(13, 'other'), paramſ: { name: 'echo' } },
  ];
  for (const message of malformed) expect(await gateway.ask(message)).toHaveProperty('error.message');
  expect((await gateway.ask(rpc(14, 'tools/call', { name: 'echo', task: {} }))).error.message).toContain('forbidden');

  await gateway.replyTo(23);
  expect(server.heard().map((line) => JSON.parse(line).id)).toEqual([3, 22, 23]);
  expect(server.heard().join()).not.toContain('echo');
});

test('a batch or a repeated id over HTTP is guarded too, in no project unless one is named', async () => {
  const sandbox = useSandbox();
  setRule(sandbox, '*/echo');
  const server = mockServer(sandbox);
  const url = await startGateway(sandbox, ['--http', ...server.args]).url();
  const session = await openSession(url, bearer(sandbox));

  const batch = await (await http(url, session, [call(1, 'echo'), call(undefined, 'echo'), call(2, 'other')])).text();
  expect(batch).toContain('Echoes are forbidden');
  expect(batch).toContain('"content":[]');
  const hanging = await http(url, session, call(3, 'hang'));
  expect((await http(url, session, call(3, 'echo'))).status).toBe(400);
  await http(url, session, rpc(undefined, 'notifications/cancelled', { requestId: 3 }));
  expect(await hanging.text()).not.toContain('data:');
  expect(server.heard().join()).not.toContain('echo');
  expect(await sandbox.json(['guard', 'log'])).toEqual([]);

  const named = await startGateway(sandbox, ['--http', '--project', sandbox.project, ...server.args]).url();
  await (await http(named, await openSession(named, bearer(sandbox)), call(1, 'echo'))).text();
  expect(await sandbox.json(['guard', 'log'])).toMatchObject([{ harness: 'gateway', verdict: 'deny' }]);
});

test('while a call waits for approval others flow, and it runs only if allowed and not cancelled', async () => {
  const sandbox = useSandbox();
  setRule(sandbox, '*/echo', 'ask');
  const editor = await attend(sandbox);
  const server = mockServer(sandbox);
  const gateway = startGateway(sandbox, server.args);

  gateway.send(call(1, 'echo'));
  await editor.waiting(1);
  expect(await gateway.ask(call(2, 'other'))).toHaveProperty('result');
  gateway.send(rpc(undefined, 'notifications/cancelled', { requestId: 1 }));
  await editor.waiting(0);

  gateway.send(call(3, 'echo'));
  await editor.answer('deny');
  expect(await gateway.replyTo(3)).toMatchObject(DENIED);

  gateway.send(call(4, 'echo', { which: 'first' }));
  expect((await gateway.ask(call(4, 'echo', { which: 'second' }))).error.message).toContain('still waiting');
  await editor.answer('once');
  await expect.poll(() => gateway.messages().map(({ id }) => id)).toEqual([2, 3, 4, 4]);

  gateway.send(call(5, 'echo'));
  await editor.waiting(1);
  gateway.child.stdin.end();
  await editor.waiting(0);
  expect(await gateway.exited).toBe(0);
  expect(server.heard().map((line) => JSON.parse(line))).toEqual([
    call(2, 'other'),
    call(4, 'echo', { which: 'first' }),
  ]);
});

test('guard miss: it keeps guarding when no hub can start', async () => {
  const sandbox = useSandbox();
  setRule(sandbox, '*/echo');
  sandbox.write(sandbox.paths.run, 'a file where the folder of the socket belongs');
  const gateway = startGateway(sandbox, mockServer(sandbox).args);
  expect(await gateway.ask(call(1, 'echo'))).toMatchObject(DENIED);
  expect((await gateway.ask(call(2, 'other'))).result).toEqual({ content: [] });
});

test.each([
  ['npx -y @modelcontextprotocol/server-everything@1.2.3 stdio', 'server-everything'],
  ['uvx --from git+https://example.com/x mcp-server-git==1.0 --repository .', 'mcp-server-git'],
  ['node /opt/weather/dist/index.js', 'weather'],
  ['uv --directory /opt/x run weather.py', 'weather'],
  ['python3 -m mcp_server_time', 'mcp_server_time'],
  ['docker run -i --rm -e TOKEN -v /a:/b ghcr.io/github/github-mcp-server:v1', 'github-mcp-server'],
  ['env KEY=secret /usr/bin/notes-mcp', 'notes-mcp'],
  ['cmd /c npx.cmd -y notes', 'notes'],
])('`%s` is named %s in rules', (command, name) => {
  expect(targetOf(command.split(' '), {}, {}).name).toBe(name);
});
