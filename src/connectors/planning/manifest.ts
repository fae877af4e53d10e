import { join } from 'node:path';
import { shortHash } from '../../core/hash';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import type { Part } from '../parts';
import type { Moved } from '../site';

/** What we did in one home, so that it can be told from other people's changes, and undone. */
export interface Manifest {
  readonly format: 1;
  /** By harness, one for each config root. An empty list means that the user uninstalled it. */
  readonly connections: Record<string, readonly Connection[]>;
  /** Apart from `connections`, which say that a harness's own user-level hook is there. */
  projectConnections: readonly ProjectConnection[];
  /** How our entries have named the launchers. */
  launchers: readonly string[];
  /** By the real path of each config file that we edited. */
  readonly configs: Record<string, ConfigRecord>;
  /** The folders that we created. */
  folders: readonly string[];
  /** By the real root of each project whose AGENTS.md is synced: the identity files that we created in it. */
  readonly projects: Record<string, readonly string[]>;
}

export interface Connection {
  readonly root: string;
  readonly moved: Moved;
  readonly parts: readonly Part[];
}

export interface ProjectConnection {
  readonly harness: string;
  /** These two are the `Project`'s. */
  readonly root: string;
  readonly key: string;
  readonly isLocal: boolean;
  readonly parts: readonly Part[];
}

export interface ConfigRecord {
  readonly createdFile: boolean;
  /** The maps and lists that we created, or put in place of a null. */
  containers: readonly { readonly path: readonly string[]; readonly wasNull?: boolean }[];
  /** The required top-level keys that we added. */
  required: readonly string[];
  /** The addresses of the permissions that we added. */
  permissions: readonly string[];
  /** The hash of the text that we last wrote, for as long as the kept original is that text without our entries. */
  restorable?: string;
  /** The hash of the kept original, which a power cut may have left incomplete. */
  original?: string;
}

/** Named after the home, so that a copied or shared hub folder never leads us into another home's files. */
export function manifestFileOf(machine: Machine, realHome: string): string {
  return join(hubPaths(machine).state, 'manifests', `${shortHash(realHome)}.json`);
}

export function emptyManifest(): Manifest {
  return { format: 1, connections: {}, projectConnections: [], launchers: [], configs: {}, folders: [], projects: {} };
}

export function emptyRecord(createdFile: boolean): ConfigRecord {
  return { createdFile, containers: [], required: [], permissions: [] };
}

/** What lies deeper is replaced and never changed in place. */
export function copyOf(manifest: Manifest): Manifest {
  const { connections, configs, projects } = manifest;
  return { ...manifest, connections: { ...connections }, configs: { ...configs }, projects: { ...projects } };
}

/** Undefined for a damaged or newer one. Our entries can be found without it. */
export function parseManifest(text: string): Manifest | undefined {
  try {
    const manifest = JSON.parse(text);
    return manifest.format === 1 ? { ...emptyManifest(), ...manifest } : undefined;
  } catch {
    return undefined;
  }
}

export function partsInUse(manifest: Manifest): Part[] {
  return [...Object.values(manifest.connections).flat(), ...manifest.projectConnections].flatMap(({ parts }) => parts);
}
