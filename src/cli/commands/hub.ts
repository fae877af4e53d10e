import { thisMachine } from '../../core/machine';
import { contend } from '../../hookServer/ownership';
import { thisRuntimeFolder } from '../runtimeFolder';
import { thisHub } from '../thisHub';

export async function serve(): Promise<void> {
  const ending = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => ending.abort());
  const result = await contend({
    machine: thisMachine(),
    runtimeFolder: thisRuntimeFolder(),
    host: 'headless',
    signal: ending.signal,
    onServing: () => console.log(`The hub is running as process ${process.pid}. Ctrl+C stops it.`),
  });
  if (result !== 'served') throw new Error('A hub is already running. `harness-hub stop` stops it.');
}

export async function stop(): Promise<void> {
  const hub = await thisHub().stop();
  if (!hub) console.log('No hub is running.');
  else console.log(`The hub has stopped.${hub.host === 'editor' ? ' The open editor will start it again.' : ''}`);
}

export async function mcp(harness: string | undefined): Promise<void> {
  const { serveMcp } = await import('../../mcp/server');
  await serveMcp(thisMachine(), thisHub(), harness);
}
