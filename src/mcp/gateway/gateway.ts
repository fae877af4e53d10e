import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { type Log, openLog } from '../../core/log';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { oneLine } from '../../core/text/text';
import type { HubClient } from '../../hookServer/client';
import { Inspector } from '../flags/inspector';
import { Ledger } from '../flags/ledger';
import { errorReply, forSdk } from '../messages';
import { CallGuard } from './callGuard';
import { CommandUpstream } from './commandUpstream';
import { LineTransport } from './lineTransport';
import { Relay, type RelayParts } from './relay';
import type { Target } from './target';
import { UrlUpstream } from './urlUpstream';

/** For replies to the requests that came just before stdin closed, as in `cat requests | harness-hub gateway`. */
const LAST_REPLIES_MS = 3000;

/** A gateway to one server, whose calls are judged as if made in `folder`. */
export function gatewayTo(target: Target, folder: string, machine: Machine, hub: HubClient): RelayParts {
  const paths = hubPaths(machine);
  const log = openLog(paths, 'gateway');
  // The server's log is passed on there, whether or not anyone still reads it.
  process.stderr.on('error', () => {});
  const tell: Log = (message) => {
    console.error(`harness-hub: ${oneLine(message)}`);
    log(message);
  };
  const guard = new CallGuard(machine, hub, target.name, folder);
  const inspector = new Inspector(new Ledger(paths, target, tell));
  return {
    name: target.name,
    tell,
    connect: (events) =>
      'url' in target ? new UrlUpstream(target, events) : new CommandUpstream(machine, target.command, events),
    guard: (call, signal) => guard.reasonToDeny(call, signal),
    inspect: (reply, subject) => inspector.inspect(reply, subject),
  };
}

/** Serves on stdin and stdout until they close, or the signal. False if it ended on a failure, which it has told. */
export async function relayStdio(parts: RelayParts, signal: AbortSignal): Promise<boolean> {
  const client = new LineTransport(process.stdin, process.stdout);
  const relay = new Relay(client, parts);
  let isClientSound = true;
  client.onunreadable = () =>
    void client.send(forSdk(errorReply(null, ErrorCode.ParseError, 'This line is not JSON.')));
  client.onerror = ({ message }) => {
    isClientSound = false;
    parts.tell(`The client ${message}.`);
    void client.close();
  };
  const running = relay.run();
  client.onend = () => void relay.settled(AbortSignal.timeout(LAST_REPLIES_MS)).then(() => client.close());
  signal.addEventListener('abort', () => void client.close());
  return (await running) && isClientSound;
}
