import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { delimiter } from 'node:path';

/** A real nats-server on a free loopback port, which is not yet started. It keeps its store across restarts. */
export async function natsServerIn(sandbox) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as { port: number };
  await once(probe.close(), 'close');
  let child: ChildProcess | undefined;
  const start = (...flags) => {
    const args = ['-js', '-sd', sandbox.folder('store'), '-a', '127.0.0.1', '-p', `${port}`, ...flags];
    // Debian puts it where a user's PATH does not look.
    const env = { ...sandbox.env, PATH: `${sandbox.env.PATH}${delimiter}/usr/sbin` };
    child = spawn('nats-server', args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    return new Promise((ready, fail) => {
      child.on('error', (cause) => fail(new Error('This suite needs nats-server 2.9 or later.', { cause })));
      child.on('exit', () => fail(new Error(log)));
      child.stderr.on('data', (text) => {
        log += text;
        if (log.includes('Server is ready')) ready(undefined);
      });
    });
  };
  const stop = async (signal = 'SIGKILL') => {
    if (child?.pid && child.kill(signal)) await once(child, 'exit');
  };
  return { port, url: `nats://127.0.0.1:${port}`, sandbox, start, stop, signal: (name) => child?.kill(name) };
}
