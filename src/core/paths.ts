import { join as joinHere } from 'node:path';
import { type Machine, pathsOf } from './machine';

/** The layout of the hub's folder. Everything in it is private to the user. */
export interface HubPaths {
  readonly root: string;
  /** The launchers: the only paths that a harness's config names. */
  readonly bin: string;
  /** Copies of the bundled code, one folder per build. */
  readonly runtime: string;
  /** The socket and the ownership locks. */
  readonly run: string;
  /** Small facts that outlive a process: manifests, choices, problems, when each harness was last heard. */
  readonly state: string;
  readonly backups: string;
  readonly skills: string;
  /** Skills that are still being written. No harness loads these. */
  readonly drafts: string;
  /** The drafts that the user has installed, to which the harnesses' folders link. */
  readonly ownSkills: string;
  /** The records, a folder per project. */
  readonly store: string;
  /** Records captured while no hub would answer. */
  readonly spool: string;
  /** Notes from hooks and calls that never got their reply. */
  readonly unheard: string;
  /** Where memory appears as files. No record is kept there. */
  readonly memory: string;
  /** Prompts that could not travel as arguments. Agents may read these. */
  readonly prompts: string;
  readonly settings: string;
  readonly log: string;
  /** The guard's decisions. */
  readonly audit: string;
  /** The HTTP listeners and their token, and the pins and flags of each server behind a gateway. */
  readonly gateway: string;
  /** The clones of team remotes, and their accepted assets other than skills. */
  readonly team: string;
}

export const DEFAULT_HUB_FOLDER = '.harness-hub';

export function hubPaths(machine: Machine): HubPaths {
  const { join, resolve } = pathsOf(machine);
  const root = resolve(machine.home, machine.env.HARNESS_HUB_HOME || DEFAULT_HUB_FOLDER);
  return {
    root,
    bin: join(root, 'bin'),
    runtime: join(root, 'runtime'),
    run: join(root, 'run'),
    state: join(root, 'state'),
    backups: join(root, 'backups'),
    skills: join(root, 'skills'),
    drafts: join(root, 'drafts'),
    ownSkills: join(root, 'own-skills'),
    store: join(root, 'store'),
    spool: join(root, 'spool'),
    unheard: join(root, 'unheard'),
    memory: join(root, 'memory'),
    prompts: join(root, 'prompts'),
    settings: join(root, 'settings.jsonc'),
    log: join(root, 'hub.log'),
    audit: join(root, 'audit.jsonl'),
    gateway: join(root, 'gateway'),
    team: join(root, 'team'),
  };
}

export function expandHome(path: string, home: string): string {
  return /^~(?:$|[\\/])/.test(path) ? joinHere(home, path.slice(1)) : path;
}
