// What the front ends, the team feature and the features that serve it agree on.
import { join } from 'node:path';
import type { HubPaths } from './paths';
import type { MemoryRecord } from './records';

export const ASSET_KINDS = ['skill', 'agent', 'command', 'guard'] as const;
export type AssetKind = (typeof ASSET_KINDS)[number];

/**
 * Exists only while a remote is joined, and is replaced only when `teamStatus` has something new to say. An editor
 * watches it, and tells of each pending `version` once.
 */
export function teamFile(paths: HubPaths): string {
  return join(paths.state, 'team.json');
}

export interface TeamStatus {
  readonly remotes: readonly TeamRemote[];
  readonly assets: readonly TeamAsset[];
}

export interface TeamRemote {
  /** Short, and unique on this machine. Calls name a remote by it. */
  readonly name: string;
  /** Without credentials. */
  readonly url: string;
  /** Its assets are installed with no review. */
  readonly trusted: boolean;
  /** It carries all the user's notes, both ways. */
  readonly own: boolean;
  /** ISO 8601: the last pull that worked. After a restart of the hub, the last that brought a change. */
  readonly pulled?: string;
  /** Why the latest pull failed. */
  readonly failure?: string;
  /** The first few. */
  readonly refusedNotes: readonly RefusedNote[];
}

/** A file among a remote's notes that cannot be read as one. */
export interface RefusedNote {
  readonly path: string;
  readonly reason: string;
}

/** All of its text comes from the remote, so it is shown as text. */
export interface TeamAsset {
  readonly remote: string;
  readonly kind: AssetKind;
  readonly name: string;
  /** The version in use. */
  readonly installed?: AssetVersion & { readonly path: string };
  /** What waits for review. */
  readonly pending?: AssetChange;
  /** What the user rejected or rolled back from. It can still be read and accepted. */
  readonly rejected?: AssetChange;
  /** Why the remote's version cannot be installed. */
  readonly refused?: string;
}

export interface AssetVersion {
  /** Git's id of the content, or `removed`. */
  readonly version: string;
  /** As the commit gives it, which proves nothing. */
  readonly author: string;
  /** ISO 8601. */
  readonly time: string;
}

export interface AssetChange extends AssetVersion {
  readonly change: 'new' | 'changed' | 'removed';
}

/** `kind` and `remote` are needed only where the name alone fits several. */
export interface AssetName {
  readonly name: string;
  readonly kind?: AssetKind;
  readonly remote?: string;
}

/** From the version in use to the remote's. */
export interface AssetDiff extends AssetChange, Required<AssetName> {
  /** Those that differ. A side is absent where the file is, and one line stands for a file that is not text. */
  readonly files: readonly { readonly path: string; readonly before?: string; readonly after?: string }[];
  /** The same as one unified diff. Both spell out characters that would not show. */
  readonly patch: string;
}

/** An absolute path, whose kind is told from it unless given, or the id of a note in the caller's project. */
export type Publishable = { readonly path: string; readonly kind?: AssetKind } | { readonly note: string };

export interface PublishPreview {
  readonly remote: string;
  readonly url: string;
  readonly kind: AssetKind | 'note';
  readonly name: string;
  /** By their paths in the remote. `text` has its secrets hidden, and is absent for a file that is not text. */
  readonly files: readonly { readonly path: string; readonly bytes: number; readonly text?: string }[];
  readonly leftOut: readonly { readonly path: string; readonly reason: string }[];
  /** Any of these refuses the publish. The excerpt hides the secret. */
  readonly secrets: readonly { readonly path: string; readonly line: number; readonly excerpt: string }[];
  /** The author of the asset of this name that the remote had at the last pull. */
  readonly replaces?: string;
  /** Given to `teamPublish`, it refuses content that has changed since this preview. */
  readonly fingerprint: string;
}

/** The status after a change, with sentences for the user, such as where a skill of their own kept its place. */
export interface TeamReport extends TeamStatus {
  readonly notices: readonly string[];
}

export const AUTOPULL_SWITCHES = {
  skillsAndNotes: 'HARNESS_HUB_AUTOPULL_DISABLED',
  otherAssets: 'HARNESS_HUB_ASSET_AUTOPULL_DISABLED',
} as const;

/** What a background pull takes from the session that starts it: where git finds its config and credentials, and no token. */
export const GIT_VARIABLES = [
  ...['SSH_AUTH_SOCK', 'GIT_SSH', 'GIT_SSH_COMMAND', 'GIT_CONFIG_GLOBAL', 'GIT_SSL_CAINFO', 'XDG_CONFIG_HOME'],
  ...['DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR', 'REMOTE_CONTAINERS_IPC', 'WSL_INTEROP', 'APPDATA', 'LOCALAPPDATA'],
  ...['http_proxy', 'https_proxy', 'HTTPS_PROXY', 'no_proxy', 'NO_PROXY'],
];

/** Where the assets of a kind are installed. The connectors and the guard take them from there. */
export function assetFolder(paths: HubPaths, kind: AssetKind): string {
  return kind === 'skill' ? paths.skills : join(paths.team, `${kind}s`);
}

/** The connected harnesses, as the team feature needs them. */
export interface AssetLinks {
  /** The name of the product's own skill. */
  readonly ownSkill: string;
  /** Makes the harnesses follow the asset folders. Returns what the user should know of it. */
  relink(): string[];
}

/** Memory, as the team feature needs it. A project is named by its key. */
export interface NoteStore {
  /** Stands in for a key, for the personal notes. */
  readonly personal: string;
  /** Those that have records and are still there. */
  projects(): string[];
  isEnabled(project: string): boolean;
  notesIn(project: string): Promise<MemoryRecord[]>;
  /** Whether the user has forgotten the record of this id, or all that the project held at its time. */
  isForgotten(project: string, note: MemoryRecord): boolean;
  /** Adds or replaces notes, and removes others with no mark against their return. */
  change(project: string, put: readonly MemoryRecord[], removed: readonly MemoryRecord[]): Promise<void>;
}
