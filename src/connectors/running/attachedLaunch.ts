import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, writePrivateFile } from '../../core/files/privateFiles';
import type { Environment, Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { processStamp } from '../../core/processes/processes';
import { Disk, realFiles } from '../disk/disk';
import type { Harness } from '../harness';
import type { ProgramLaunch } from '../launchers/launch';
import { Draft } from '../planning/draft';
import { type Site, siteHere } from '../site';
import { entriesAmong } from '../status/entries';
import { statusOf } from '../status/status';
import type { Attachment } from './attachment';
import { programOf, withoutShell } from './programs';

/** How to start a harness so that the hub is attached, whether or not it is connected. */
export interface AttachedLaunch extends ProgramLaunch {
  readonly env: Environment;
  /** Why the hub may not hear all of this run, as sentences for the user. */
  readonly warnings: readonly string[];
  /** Removes the launch's files, once the harness has ended. */
  dispose(): void;
}

export function attachedLaunch(
  machine: Machine,
  harness: Harness,
  args: readonly string[],
  cwd: string,
): AttachedLaunch {
  const { id, name, program, wiring } = harness;
  const draft = new Draft(machine, new Disk(realFiles));
  const site = siteHere(draft, harness);
  const kinds = entriesAmong(draft, wiring.parts(site)).map(({ kind }) => kind);
  const isConnected = harness.dialect ? kinds.includes('hook') || kinds.includes('file') : kinds.includes('mcp');
  if (!program) throw new Error(`${name} has no command to run. Connect it instead: harness-hub connect ${id}`);
  if (!isConnected && !harness.attach) {
    throw new Error(
      `${name} has no known way to take the hub for one run. Connect it first: harness-hub connect ${id}`,
    );
  }
  const file = programOf(machine, harness, cwd);

  const folder = freshFolder(machine);
  const dispose = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    const added = isConnected ? {} : attachmentOf(harness, site, folder, args);
    const launch = withoutShell(machine, file, [...(added.args ?? []), ...args]);
    return {
      ...launch,
      env: { ...machine.env, ...added.env },
      warnings: warningsOf(draft, harness, site, isConnected),
      dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}

function attachmentOf(harness: Harness, site: Site, folder: string, args: readonly string[]): Attachment {
  const file = (name: string, content: string | object): string => {
    writePrivateFile(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
    return join(folder, name);
  };
  const added = harness.attach?.({ ...site, parts: harness.wiring.parts(site), folder, file }) ?? {};
  const clash = added.reserved?.find((option) => args.some((arg) => arg === option || arg.startsWith(`${option}=`)));
  if (!clash) return added;
  throw new Error(
    `${harness.name} would drop the hub for your ${clash}. Leave that out, or run: harness-hub connect ${harness.id}`,
  );
}

function warningsOf(draft: Draft, harness: Harness, site: Site, isConnected: boolean): string[] {
  const {
    drift = [],
    pendingTrust,
    switchedOff,
  } = isConnected ? statusOf(draft, harness) : { drift: [], ...harness.wiring.review?.(site, []) };
  const repair = drift.length > 0 ? `${drift.join(' ')} Repair it: harness-hub connect ${harness.id}` : undefined;
  const variable = harness.unhookedBy?.find((name) => /^(?:1|true|yes|on)$/i.test(site.env[name] ?? ''));
  const unhooked = variable && `${variable} is set, which turns every hook off. Unset it.`;
  return [repair, pendingTrust, switchedOff, unhooked].flatMap((warning) => warning ?? []);
}

/** In the hub's folder, which the guard keeps agents out of. What a killed run left there goes now. */
function freshFolder(machine: Machine): string {
  const runs = join(hubPaths(machine).state, 'runs');
  const isLeftOver = (name: string): boolean => /^\d+-/.test(name) && !processStamp(Number.parseInt(name, 10));
  for (const name of namesIn(runs).filter(isLeftOver)) rmSync(join(runs, name), { recursive: true, force: true });
  return join(runs, `${process.pid}-${randomUUID()}`);
}
