import { once } from 'node:events';
import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { hostToBind, isLoopback } from '../../mcp/http/address';
import { Listener, type Service } from '../../mcp/http/listener';
import { endingSignal } from '../endingSignal';
import type { ListenOptions } from '../usage/listenOptions';

/** Serves over HTTP until the process is asked to end. */
export async function listen(options: ListenOptions, service: Service): Promise<void> {
  const { host = '127.0.0.1', port = 0, allowRemote = false } = options;
  const address = { host, port, allowRemote };
  const listener = new Listener(hubPaths(thisMachine()), address, service);
  const ended = once(endingSignal(), 'abort');
  try {
    const url = await listener.start();
    if (!isLoopback(hostToBind(address)))
      console.error('harness-hub: Other machines can connect. Nothing is encrypted, the token included.');
    console.log(`Serving "${service.name}" at ${url}`);
    console.log('Clients need the bearer token that `harness-hub gateway token` prints. Ctrl+C stops it.');
    await ended;
  } finally {
    await listener.close();
  }
}
