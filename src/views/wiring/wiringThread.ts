import { parentPort, workerData } from 'node:worker_threads';
import { Connectors } from '../../connectors/connectors';
import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { installRuntime } from '../../shims/install';
import { type Failure, failureOf } from './failure';
import { survey } from './survey';

const machine = thisMachine();
const connectors = new Connectors(machine);

const operations = {
  installRuntime: () => installRuntime(machine, { folder: workerData, host: 'editor' }),
  survey: (projectRoots: string[]) => survey(connectors, hubPaths(machine), projectRoots),
  planConnect: connectors.planConnect.bind(connectors),
  connect: connectors.connect.bind(connectors),
  planUninstall: connectors.planUninstall.bind(connectors),
  uninstall: connectors.uninstall.bind(connectors),
  planSync: connectors.planSync.bind(connectors),
  sync: connectors.sync.bind(connectors),
  planStopSync: connectors.planStopSync.bind(connectors),
  stopSync: connectors.stopSync.bind(connectors),
};

export type Operations = typeof operations;
export type Request = { readonly name: keyof Operations; readonly args: unknown[] };
export type Reply = { readonly result: unknown } | { readonly failure: Failure };

parentPort?.on('message', (request: Request) => parentPort?.postMessage(replyTo(request)));

function replyTo({ name, args }: Request): Reply {
  try {
    return { result: Reflect.apply(operations[name], undefined, args) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}
