import { type Machine, pathsOf } from '../core/machine';
import { expandHome, type HubPaths } from '../core/paths';
import { valueAt } from './formats/data';
import type { Harness } from './harness';
import {
  type HookLaunch,
  hookLaunches,
  type ProgramLaunch,
  portableHookLaunches,
  serverLaunch,
} from './launchers/launch';
import type { ConfigFile } from './parts';
import type { Draft } from './planning/draft';
import { skillsIn } from './skills/folders';

/** The machine, as a harness's file sees it when it says where its root is. */
export interface Host extends Machine {
  /** Those of the harness's `movedBy` variables that are set, or were when it was connected, as absolute paths. */
  readonly moved: Moved;
  inHome(...names: string[]): string;
  exists(path: string): boolean;
  namesIn(folder: string): string[];
}

/** One config root of one harness, with all that its file needs to word our entries. */
export interface Site extends Host {
  readonly root: string;
  readonly hub: HubPaths;
  /** The names of the skills in the hub's folder. */
  readonly skills: readonly string[];
  /** `local` is a project whose entries are kept out of git. */
  readonly scope: 'user' | 'project' | 'local';
  readonly hooks: readonly HookLaunch[];
  readonly server: ProgramLaunch;
  inRoot(...names: string[]): string;
  /** The same, with links in the root resolved. */
  inRealRoot(...names: string[]): string;
  /** The value under these keys of a config file, if there is one. */
  read(file: ConfigFile, ...keys: string[]): unknown;
}

export type Moved = Readonly<Record<string, string>>;

/** The roots to look after: the one that the environment names, else those that were connected, else the default. */
export function sitesOf(draft: Draft, harness: Harness): Site[] {
  const here = siteHere(draft, harness);
  if (Object.keys(here.moved).length > 0) return [here];
  const connected = connectedSites(draft, harness).filter((site) => site.exists(site.root));
  return connected.length > 0 ? connected : [here];
}

/** Every root that may hold entries of ours. */
export function allSitesOf(draft: Draft, harness: Harness): Site[] {
  return [...connectedSites(draft, harness), siteHere(draft, harness)];
}

/** What is written there may be committed, so it is worded alike on every platform. */
export function projectSite(draft: Draft, harness: Harness, root: string, isLocal: boolean): Site {
  const { id, dialect } = harness.wiring.launchesOf ?? harness;
  const hooks = portableHookLaunches(id, dialect);
  return { ...siteAt(draft, harness, {}, root), platform: 'linux', scope: isLocal ? 'local' : 'project', hooks };
}

export function connectedSites(draft: Draft, harness: Harness): Site[] {
  return (draft.manifest.connections[harness.id] ?? []).map(({ moved }) => siteAt(draft, harness, moved));
}

/** The root that a harness would use if it were started from here. */
export function siteHere(draft: Draft, harness: Harness): Site {
  const { machine } = draft;
  const moved = (harness.wiring.movedBy ?? []).flatMap((name) => {
    const value = machine.env[name];
    // A Dockerfile or an editor's settings pass a `~` on as it is.
    return value ? [[name, pathsOf(machine).resolve(expandHome(value, machine.home))]] : [];
  });
  return siteAt(draft, harness, Object.fromEntries(moved));
}

function siteAt(draft: Draft, harness: Harness, moved: Moved, project?: string): Site {
  const { machine, disk, paths: hub } = draft;
  const { join } = pathsOf(machine);
  const host: Host = {
    ...machine,
    moved,
    inHome: (...names) => join(machine.home, ...names),
    exists: (path) => disk.exists(path),
    namesIn: (folder) => disk.names(folder),
  };
  const root = project ?? harness.wiring.root(host);
  const { id, dialect } = harness.wiring.launchesOf ?? harness;
  let hooks: HookLaunch[] | undefined;
  return {
    ...host,
    root,
    hub,
    scope: 'user',
    // Most sites are asked only for their root.
    get skills(): string[] {
      return skillsIn(disk, hub.skills);
    },
    get hooks(): HookLaunch[] {
      hooks ??= hookLaunches(machine, id, dialect);
      return hooks;
    },
    get server(): ProgramLaunch {
      return serverLaunch(machine, id);
    },
    inRoot: (...names) => join(root, ...names),
    inRealRoot: (...names) => join(disk.resolve(root), ...names),
    read: (file, ...keys) => valueAt(draft.document(file).data, keys),
  };
}
