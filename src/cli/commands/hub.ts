import { thisMachine } from '../../core/machine';
import { MCP_SERVER_NAME } from '../../core/product';
import { contend } from '../../hookServer/ownership/contend';
import { endingSignal } from '../endingSignal';
import { thisRuntimeFolder } from '../runtimeFolder';
import { thisHub } from '../thisHub';
import type { ListenOptions } from '../usage/listenOptions';

export async function serve(): Promise<void> {
  const result = await contend({
    machine: thisMachine(),
    runtimeFolder: thisRuntimeFolder(),
    host: 'headless',
    signal: endingSignal(),
    onServing: () => console.log(`The hub is running as process ${process.pid}. Ctrl+C stops it.`),
  });
  if (result !== 'served') throw new Error('A hub is already running. `harness-hub stop` stops it.');
}

export async function stop({ json }: { json?: boolean }): Promise<void> {
  const hub = await thisHub().stop();
  if (json) console.log(JSON.stringify({ stopped: hub ? { pid: hub.pid, host: hub.host } : null }));
  else if (!hub) console.log('No hub is running.');
  else console.log(`The hub has stopped.${hub.host === 'editor' ? ' The open editor will start it again.' : ''}`);
}

export async function mcpOverHttp({ harness, ...options }: ListenOptions & { harness?: string }): Promise<void> {
  const { serveSession } = await import('../../mcp/server');
  const [machine, hub] = [thisMachine(), thisHub()];
  const { listen } = await import('./listen');
  await listen(options, {
    kind: 'mcp',
    name: MCP_SERVER_NAME,
    serve: (client) => serveSession(machine, hub, harness, client),
  });
}
