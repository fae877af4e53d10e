import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { HARNESSES } from '../../connectors/registry';
import type { HarnessStatus } from '../../connectors/report';
import { shortHash } from '../../core/hash';
import { lastSeen } from '../../core/lastSeen';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { PRIVATE_FILE } from '../../core/privateFiles';
import { thisRuntimeFolder } from '../runtimeFolder';

interface Answer {
  /** Every path that was looked at to reach it. */
  readonly sources: readonly string[];
  readonly fingerprint: string;
  readonly statuses: readonly HarnessStatus[];
}

/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

/** Loading the config parsers takes longer than starting Node, so an answer is reused while its sources are the same. */
export async function cachedStatuses(machine: Machine): Promise<readonly HarnessStatus[]> {
  const paths = hubPaths(machine);
  const file = join(paths.state, 'last-status.json');
  const last = attempt(() => JSON.parse(fs.readFileSync(file, 'utf8')) as Answer);
  if (last?.sources && last.fingerprint === fingerprintOf(machine, last.sources)) {
    return last.statuses.map((status) => ({ ...status, lastEvent: lastSeen(paths, status.id) ?? null }));
  }

  const { Connectors } = await import('../../connectors/connectors');
  const start = Date.now() - CLOCK_SLACK_MS;
  const seen = new Set<string>();
  const statuses = new Connectors(machine, recording(seen)).statuses();
  const sources = [...seen];
  const answer: Answer = { sources, fingerprint: fingerprintOf(machine, sources), statuses };
  const changedMeanwhile = sources.some((path) => attempt(() => fs.statSync(path).ctimeMs > start));
  // This fails, as it should, until something has been connected and the hub's folder exists.
  if (!changedMeanwhile) attempt(() => fs.writeFileSync(file, JSON.stringify(answer), { mode: PRIVATE_FILE }));
  return statuses;
}

/** The real file system, noting the path of each call. */
function recording(seen: Set<string>): typeof fs {
  const noting: ProxyHandler<object> = {
    get: (target, name) => new Proxy(Reflect.get(target, name), noting),
    apply: (call, _, args) => seen.add(args[0]) && Reflect.apply(call as CallableFunction, fs, args),
  };
  return new Proxy(fs, noting) as typeof fs;
}

function fingerprintOf({ home, env }: Machine, sources: readonly string[]): string {
  const moved = HARNESSES.flatMap(({ wiring }) => wiring.movedBy ?? []).map((name) => env[name] && resolve(env[name]));
  const describe = (path: string): unknown[] => {
    const link = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && fs.readlinkSync(path);
    const real = fs.existsSync(path) && fs.realpathSync.native(path);
    const content = real && fs.statSync(real).isFile() && shortHash(fs.readFileSync(real, 'latin1'));
    return [link, real, content];
  };
  const files = [join(thisRuntimeFolder(), 'build-id'), ...sources].map((path) => attempt(() => describe(path)));
  return shortHash(JSON.stringify([home, moved, files]));
}

/** A cache that cannot be read or written only costs time. */
function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
