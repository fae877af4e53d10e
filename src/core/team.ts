// What the front ends, the team feature and the features that serve it agree on.
import { join } from 'node:path';
import type { HubPaths } from './paths';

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
