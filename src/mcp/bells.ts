import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { promisify } from 'node:util';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { Harness } from '../connectors/harness';
import { type Bell, WAKE_NOTICE } from '../connectors/running/waking';
import { messageOf } from '../core/errors';
import { openLog } from '../core/log';
import type { Machine } from '../core/machine';
import { hubPaths } from '../core/paths';
import { followWakeClaims, type Waker } from '../hookServer/errands/wakeClaims';

const CHANNEL = 'claude/channel';
/** The harness is waiting for its list of tools. */
const LISTEN_AFTER_MS = 300;
const RING_PATIENCE_MS = 30_000;

/** Wakes the idle sessions of the harness that started this server, until the signal. Call it before connecting. */
export function ringBells(machine: Machine, { id, wake }: Harness, server: Server, signal: AbortSignal): void {
  const bellsOf = (session: string): Bell[] => wake?.bells?.(session, machine.env) ?? [];
  if (bellsOf('').length === 0) return;
  if (bellsOf('').some(({ kind }) => kind === 'channel')) {
    server.registerCapabilities({ experimental: { [CHANNEL]: {} } });
  }
  const log = openLog(hubPaths(machine), `${id} waking`);
  const onClaim: Waker = async ({ session }, settle) => {
    await settle(false);
    for (const bell of bellsOf(session)) {
      try {
        return await ring(bell, server);
      } catch (error) {
        log(messageOf(error));
      }
    }
  };
  const listen = (): Promise<void> => followWakeClaims(machine, { harness: id, pid: process.pid }, onClaim, signal);
  server.oninitialized = () => setTimeout(listen, LISTEN_AFTER_MS).unref();
}

async function ring(bell: Bell, server: Server): Promise<void> {
  if (bell.kind === 'channel') {
    await server.notification({ method: `notifications/${CHANNEL}`, params: { content: WAKE_NOTICE } });
  } else if (bell.kind === 'program') {
    await promisify(execFile)(bell.command, bell.args, { timeout: RING_PATIENCE_MS, windowsHide: true });
  } else {
    const socket = connect({ path: bell.path, signal: AbortSignal.timeout(RING_PATIENCE_MS) });
    await once(socket.resume().end(bell.lines.map((line) => `${JSON.stringify(line)}\n`).join('')), 'close');
  }
}
