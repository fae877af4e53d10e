import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished, vi } from 'vitest';
import { Token } from '../../src/mcp/http/token';
import { runtimeFolder } from '../support/sandbox';
import { EVERYTHING } from './everything';

export const CLI = [process.execPath, join(runtimeFolder, 'cli.mjs')];
export const rpc = (id, method, params?) => ({ jsonrpc: '2.0', id, method, params });
export const call = (id, name, input = {}) => rpc(id, 'tools/call', { name, arguments: input });
export const INITIALIZE = rpc(0, 'initialize', {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'test', version: '1' },
});

const until = (check) => vi.waitUntil(check, { timeout: 40_000, interval: 20 });

/** A process that is ended with the test, and spoken to in lines. */
export function start(sandbox, [program, ...args], env = {}) {
  const child = spawn(program, args, { cwd: sandbox.project, env: { ...sandbox.env, ...env } });
  const exited = once(child, 'close').then(([code]) => code);
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  child.stdin.on('error', () => {});
  const running = {
    child,
    exited,
    stdout: '',
    stderr: '',
    messages: () =>
      running.stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    send: (message) => child.stdin.write(`${typeof message === 'string' ? message : JSON.stringify(message)}\n`),
    replyTo: (id) => until(() => running.messages().find((message) => message.id === id && !message.method)),
    ask(message) {
      running.send(message);
      return running.replyTo(message.id);
    },
    url: () => until(() => /http:\S+\/mcp/.exec(running.stdout)?.[0]),
  };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (more) => (running[name] += more));
  return running;
}

export const startGateway = (sandbox, args, env?) => start(sandbox, [...CLI, 'gateway', ...args], env);

export function startEverythingOnHttp(sandbox) {
  const [node, server] = EVERYTHING;
  return start(sandbox, [node, '--import', new URL('onLoopback.mjs', import.meta.url).href, server, 'streamableHttp']);
}

/** See mockServer.mjs. A reply that is a string is printed as it is. */
export function mockServer(sandbox, replies = {}) {
  const file = sandbox.write('mock.json', JSON.stringify(replies));
  const linesOf = (name) => (existsSync(name) ? sandbox.read(name).split('\n').filter(Boolean) : []);
  return {
    args: ['--name', 'mock', '--', process.execPath, fileURLToPath(new URL('mockServer.mjs', import.meta.url)), file],
    change: (others) => sandbox.write(file, JSON.stringify(others)),
    heard: () => linesOf(`${file}.heard`),
    pids: () => linesOf(`${file}.pids`).map(Number),
  };
}

export async function mockHttpServer(answer) {
  const server = createServer(async (incoming, response) =>
    answer(JSON.parse((await text(incoming)) || '{}'), response, incoming),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, close };
}

export const bearer = (sandbox) => ({ authorization: `Bearer ${new Token(sandbox.paths).current()}` });

export const overStdio = (sandbox, [command, ...args]) =>
  new StdioClientTransport({ command, args, cwd: sandbox.project, env: sandbox.env, stderr: 'ignore' });

export const overHttp = (url, headers = {}) =>
  new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });

export async function connect(transport, client = new Client({ name: 'test', version: '1' })) {
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

/** Unlike `fetch`, this can send any Host header. It resolves on the response's headers. */
export async function http(url, headers, body?, method = 'POST') {
  const usual = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const sent = request(url, { method, headers: { ...usual, ...headers } });
  sent.on('error', () => {}).end(typeof body === 'string' ? body : JSON.stringify(body));
  const [response] = await once(sent, 'response');
  response.on('error', () => {});
  const hangUp = () => sent.destroy();
  return { status: response.statusCode, headers: response.headers, text: () => text(response), hangUp };
}

export async function openSession(url, headers) {
  const response = await http(url, headers, INITIALIZE);
  await response.text();
  return { ...headers, 'mcp-session-id': response.headers['mcp-session-id'] };
}

export function setRule(sandbox, mcp, verdict = 'deny') {
  const rule = { id: 'no-echo', mcp, verdict, reason: 'Echoes are forbidden here.' };
  sandbox.write(sandbox.paths.settings, JSON.stringify({ guard: { custom: [rule] } }));
}
