import type { AssetChange, AssetKind, AssetName, PublishPreview } from '../../core/team';
import { plural } from '../../core/text/text';
import { glimpse, revealed } from '../ui/literal';

const LONGEST_NAME = 80;

export const KIND_WORDS: Record<AssetKind | 'note', string> = {
  skill: 'skill',
  agent: 'agent definition',
  command: 'command',
  guard: 'guard rule pack',
  note: 'note',
};

/** How rows and notifications name an asset to a command. */
export function keyOf({ remote, kind, name }: Required<AssetName>): string {
  return JSON.stringify([remote, kind, name]);
}

export function titleOf({ kind, name }: Required<AssetName>): string {
  return `the ${KIND_WORDS[kind]} “${glimpse(name, LONGEST_NAME)}”`;
}

export function authorOf({ author }: { readonly author: string }): string {
  return glimpse(author, LONGEST_NAME);
}

export function changeText(asset: Required<AssetName>, change: AssetChange): string {
  const verb = { new: 'added', changed: 'changed', removed: 'removed' }[change.change];
  return `${authorOf(change)} ${verb} ${titleOf(asset)} in ${asset.remote}.`;
}

/** All that a publish would send, led by what the scan found. */
export function previewText({ kind, name, url, files, leftOut, secrets, replaces }: PublishPreview): string {
  const lines = [
    `Publishing the ${KIND_WORDS[kind]} ${name} to ${url}`,
    ...(replaces ? [`This replaces the version by ${replaces}.`] : []),
    '',
    secrets.length > 0
      ? `Secret scan: ${plural(secrets.length, 'finding')}, so this cannot be published.`
      : 'Secret scan: nothing found.',
    ...secrets.map(({ path, line, excerpt }) => `  ${path}:${line}  ${excerpt}`),
    ...leftOut.map(({ path, reason }) => `Left out: ${path} (${reason})`),
    ...files.flatMap(({ path, bytes, text }) => ['', `── ${path} · ${plural(bytes, 'byte')}`, text ?? 'Not text.']),
  ];
  return revealed(lines.join('\n').replaceAll('\r\n', '\n'));
}
