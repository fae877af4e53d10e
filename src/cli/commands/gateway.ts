import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makePrivateFolder } from '../../core/files/privateFiles';
import { type Machine, thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { gatewayTo, relayStdio } from '../../mcp/gateway/gateway';
import { Relay } from '../../mcp/gateway/relay';
import { type TargetOptions, targetOf } from '../../mcp/gateway/target';
import { endingSignal } from '../endingSignal';
import { thisHub } from '../thisHub';
import type { ListenOptions } from '../usage/listenOptions';

type Options = TargetOptions & ListenOptions & { readonly project?: string };

export async function gateway(command: readonly string[], options: Options): Promise<void> {
  const machine = thisMachine();
  const target = targetOf(command, options, machine.env);
  const parts = gatewayTo(target, folderOf(options, machine), machine, thisHub());
  if (options.http) {
    const { listen } = await import('./listen');
    await listen(options, { kind: 'gateway', name: target.name, serve: (client) => new Relay(client, parts).run() });
  } else if (!(await relayStdio(parts, endingSignal()))) process.exitCode = 1;
}

function folderOf({ project, http }: Options, machine: Machine): string {
  if (project !== undefined) {
    if (statSync(project, { throwIfNoEntry: false })?.isDirectory()) return resolve(project);
    throw new Error(`--project names ${project}, which is not a folder.`);
  }
  if (!http) return process.cwd();
  // An HTTP client may be in any project, so it must not get what the user allowed in the one that we started in.
  const nowhere = join(hubPaths(machine).gateway, 'no-project');
  makePrivateFolder(nowhere);
  return nowhere;
}
