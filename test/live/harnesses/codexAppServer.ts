// `codex app-server` is what Codex's own front ends use to list hooks and to record the user's trust.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Launch } from '../driver';

export async function listHooks(launch: Launch) {
  const { data } = await request(launch, 'hooks/list', { cwds: [launch.cwd] });
  return data[0];
}

/** Does what "Trust all" does on the review screen, for the hooks that `chosen` picks. */
export async function trustHooks(launch: Launch, chosen = (_hook) => true) {
  const { hooks } = await listHooks(launch);
  const value = Object.fromEntries(hooks.filter(chosen).map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
  await request(launch, 'config/batchWrite', { edits: [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }] });
}

/** Runs one turn of a thread whose rollout is in the form that Codex wrote before it had items. */
export async function runLegacyTurn({ program, cwd, env }: Launch, text: string) {
  const server = spawn(program, ['app-server'], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'], timeout: 180_000 });
  const call = (method, params) => server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
  call('initialize', { clientInfo: { name: 'live-tests', version: '1' }, capabilities: { experimentalApi: true } });
  for await (const line of createInterface(server.stdout)) {
    const { id, method, result, error } = JSON.parse(line);
    if (error || method === 'turn/completed') server.stdin.end();
    if (error) throw new Error(`codex app-server refused ${id}: ${error.message}`);
    if (id === 'initialize') call('thread/start', { historyMode: 'legacy', sandbox: 'danger-full-access' });
    if (id === 'thread/start') call('turn/start', { threadId: result.thread.id, input: [{ type: 'text', text }] });
  }
}

async function request({ program, args = [], cwd, env }: Launch, method: string, params: object) {
  const server = spawn(program, [...args, 'app-server'], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const closed = once(server, 'close');
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  try {
    send({ id: 'start', method: 'initialize', params: { clientInfo: { name: 'live-tests', version: '1' } } });
    for await (const line of createInterface(server.stdout)) {
      const { id, result, error } = JSON.parse(line);
      if (error) throw new Error(`codex app-server refused ${method}: ${error.message}`);
      if (id === 'call') return result;
      if (id !== 'start') continue;
      send({ method: 'initialized' });
      send({ id: 'call', method, params });
    }
    throw new Error(`codex app-server ended without answering ${method}`);
  } finally {
    server.stdin.end();
    server.stdout.resume();
    await closed;
  }
}
