import { setImmediate as nextTurn } from 'node:timers/promises';
import { openLog } from '../../core/log';
import { hubPaths } from '../../core/paths';
import { compareVersions } from '../../core/product';
import type { HubIdentity, Params } from '../api';
import { Hub } from '../hub';
import { claimEndpoint, findEndpoint } from '../socket/endpoint';
import { listen, type RequestHandler } from '../socket/listener';
import type { Reply } from '../socket/wire';
import type { Candidacy } from './contend';
import type { Lock } from './lock';

const UPKEEP_EVERY_MS = 5000;
const EXIT_WHEN_IDLE_MS = 30 * 60_000;
const SLOW_CALL_MS = 1000;
const LONGEST_CALL_SECONDS = 600;

/** Serves requests until something ends the hub, then closes the store and lets go of the lock. */
export async function serve(candidacy: Candidacy, me: HubIdentity, lock: Lock): Promise<void> {
  const { machine, signal, exitWhenIdle } = candidacy;
  const log = openLog(hubPaths(machine), 'hub');
  const hub = new Hub(machine, log, me.host);
  const ending = deferred<{ reason: string; handOver?: boolean }>();
  const ended = deferred<Reply>();
  const identity: Reply = { kind: 'ok', text: JSON.stringify(me) };
  let lastRequestAt = performance.now();

  const handle: RequestHandler = async (request, sender) => {
    const { method, version = '0' } = request.header;
    if (method === 'status') return identity;
    if (method === 'stop') {
      const { handOver }: Params<'stop'> = JSON.parse(request.body.toString());
      ending.resolve({ reason: handOver ? 'handing over' : 'asked to', handOver });
    }
    if (method === 'stop' || method === 'outlive') {
      sender.wait(0);
      return ended.promise;
    }
    if (version !== me.version && compareVersions(version, me.version) > 0) return { kind: 'outdated', text: '' };
    // A listener asks again and again, and finds the next hub by itself.
    if (method !== 'claimWake') lastRequestAt = performance.now();
    if (method === undefined) return { kind: 'ok', text: await hub.answerHook(request, sender) };
    // A stream has no end to wait for.
    const slow = setTimeout(sender.wait, SLOW_CALL_MS, method === 'follow' ? 0 : LONGEST_CALL_SECONDS);
    return {
      kind: 'ok',
      text: JSON.stringify(await hub.answerCall(method, request, sender).finally(() => clearTimeout(slow))),
    };
  };

  const listener = await listen(claimEndpoint(machine), handle);
  log(`Version ${me.version} is serving (${me.host}).`);
  candidacy.onServing?.();

  const onAbort = (): void => ending.resolve({ reason: 'its host is closing', handOver: true });
  signal.addEventListener('abort', onAbort);
  if (signal.aborted) onAbort();
  // It goes on while the hub is ending, since that writes too.
  const heartbeat = setInterval(lock.renew, UPKEEP_EVERY_MS).unref();
  const upkeep = setInterval(() => {
    if (!lock.isHeld() || !findEndpoint(machine)) ending.resolve({ reason: 'its files were removed', handOver: true });
    else if (exitWhenIdle && performance.now() - lastRequestAt > EXIT_WHEN_IDLE_MS && !hub.isBusy())
      ending.resolve({ reason: 'idle' });
    else hub.upkeep();
  }, UPKEEP_EVERY_MS);

  const { reason, handOver } = await ending.promise;
  clearInterval(upkeep);
  signal.removeEventListener('abort', onAbort);
  if (!handOver) await hub.tidy();
  listener.stopListening();
  await hub.close();
  if (lock.isHeld()) log(`Stopped: ${reason}.`);
  clearInterval(heartbeat);
  lock.release();
  ended.resolve(identity);
  await nextTurn();
  listener.hangUp();
}

function deferred<T>(): { promise: Promise<T>; resolve(value: T): void } {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
