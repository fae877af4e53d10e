import fs from 'node:fs';
import { join, resolve } from 'node:path';
import type { HarnessStatus, ProjectStatus } from '../../connectors/report';
import { unlessFailing } from '../../core/errors';
import { PRIVATE_FILE } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';
import { lastSeen } from '../../core/lastSeen';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { thisRuntimeFolder } from '../runtimeFolder';

interface Statuses {
  readonly harnesses: readonly HarnessStatus[];
  readonly inProject: readonly ProjectStatus[];
  /** The ids of the harnesses that have no hooks. */
  readonly hookless: readonly string[];
}

interface Answer extends Statuses {
  /** Every path that was looked at to reach it. */
  readonly sources: readonly string[];
  /** The variables that move a harness's root. */
  readonly movers: readonly string[];
  readonly fingerprint: string;
}

/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

/** Loading the config parsers takes longer than starting Node, so an answer is reused while its sources are the same. */
export async function cachedStatuses(machine: Machine, projectRoot: string): Promise<Statuses> {
  const paths = hubPaths(machine);
  const file = join(paths.state, 'last-status.json');
  const last = unlessFailing(() => JSON.parse(fs.readFileSync(file, 'utf8')) as Answer);
  if (last?.movers && last.fingerprint === fingerprintOf(machine, projectRoot, last)) {
    const harnesses = last.harnesses.map((status) => ({ ...status, lastEvent: lastSeen(paths, status.id) ?? null }));
    return { harnesses, inProject: last.inProject, hookless: last.hookless };
  }

  const { Connectors } = await import('../../connectors/connectors');
  const { HARNESSES } = await import('../../connectors/registry');
  const { SettingsFile } = await import('../../core/settings/settingsFile');
  const start = Date.now() - CLOCK_SLACK_MS;
  const seen = new Set([paths.settings]);
  // Reading the settings reports or clears their problem, which no hook may have done since they were edited.
  new SettingsFile(machine).forUser();
  const connectors = new Connectors(machine, recording(seen));
  const statuses = {
    harnesses: connectors.statuses(),
    inProject: connectors.projectStatuses(projectRoot),
    hookless: HARNESSES.flatMap(({ id, dialect }) => (dialect ? [] : id)),
  };
  const sources = [...seen];
  const basis = { sources, movers: HARNESSES.flatMap(({ wiring }) => wiring.movedBy ?? []) };
  const answer: Answer = { ...basis, fingerprint: fingerprintOf(machine, projectRoot, basis), ...statuses };
  const changedMeanwhile = sources.some((path) => unlessFailing(() => fs.statSync(path).ctimeMs > start));
  // This fails, as it should, until something has been connected and the hub's folder exists.
  if (!changedMeanwhile) unlessFailing(() => fs.writeFileSync(file, JSON.stringify(answer), { mode: PRIVATE_FILE }));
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

function fingerprintOf(
  { home, env }: Machine,
  projectRoot: string,
  { sources, movers }: Pick<Answer, 'sources' | 'movers'>,
): string {
  const moved = movers.map((name) => env[name] && resolve(env[name]));
  const describe = (path: string): unknown[] => {
    const link = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && fs.readlinkSync(path);
    const real = fs.existsSync(path) && fs.realpathSync.native(path);
    const stats = real ? fs.statSync(real) : undefined;
    const content = stats?.isFile()
      ? shortHash(fs.readFileSync(path, 'latin1'))
      : stats?.isDirectory() && fs.readdirSync(path);
    return [link, real, content];
  };
  const files = [join(thisRuntimeFolder(), 'build-id'), ...sources].map((path) => unlessFailing(() => describe(path)));
  return shortHash(JSON.stringify([home, projectRoot, moved, files]));
}
