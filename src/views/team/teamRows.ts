import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { SKILL_FILE } from '../../connectors/skills/folders';
import type { RefusedNote, TeamAsset, TeamRemote } from '../../core/team';
import { age } from '../../core/text/text';
import { failureRow, ICONS, Row, type RowOptions } from '../ui/rows';
import { facts } from '../ui/words';
import type { Team } from './team';
import { authorOf, changeText, KIND_WORDS, keyOf } from './teamText';

const KIND_ICONS = { skill: 'book', agent: 'hubot', command: 'terminal', guard: 'shield' };

/** A row for each remote, with what waits for review first among its assets. */
export function teamRows({ status, failure }: Team): Row[] {
  const assets = status.assets.toSorted((a, b) => Number(!a.pending) - Number(!b.pending));
  const rows = status.remotes.map((remote) =>
    remoteRow(
      remote,
      assets.filter((asset) => asset.remote === remote.name),
    ),
  );
  return failure ? [failureRow(failure), ...rows] : rows;
}

function remoteRow(remote: TeamRemote, assets: readonly TeamAsset[]): Row {
  const { name, url, trusted, own, pulled, failure, refusedNotes } = remote;
  const waiting = assets.filter(({ pending }) => pending).length;
  const description = facts(
    own ? 'your own remote' : 'team',
    trusted && 'trusted',
    waiting > 0 && `${waiting} to review`,
  );
  const failed = failure ? [new Row({ label: 'The last pull failed', description: failure, icon: ICONS.warning })] : [];
  return new Row({
    id: `team:${name}`,
    label: name,
    description,
    tooltip: [url, description, pulled ? `Pulled ${new Date(pulled).toLocaleString()}` : ''],
    icon: new vscode.ThemeIcon('organization'),
    subjects: [name],
    actions: ['pullTeam', 'trustTeam', 'leaveTeam'],
    children: [...failed, ...assets.map(assetRow), ...refusedNotes.map(refusedNoteRow)],
    expanded: true,
  });
}

function assetRow(asset: TeamAsset): Row {
  const { name, kind, installed, pending, rejected, refused } = asset;
  const change = pending ?? rejected;
  const offers = { reviewAsset: change, acceptAsset: change, rejectAsset: pending, rollBackAsset: installed };
  return new Row({
    id: `team:${keyOf(asset)}`,
    label: name,
    ...standingOf(asset),
    tooltip: [
      change ? changeText(asset, change) : name,
      installed ? `In use: the version by ${authorOf(installed)}, ${age(installed.time)}` : 'No version is in use.',
      refused ?? '',
    ],
    subjects: [keyOf(asset)],
    actions: Object.entries(offers).flatMap(([action, subject]) => (subject ? action : [])),
    runs: change && 'reviewAsset',
    opens: { file: installed && (kind === 'skill' ? join(installed.path, SKILL_FILE) : installed.path) },
  });
}

function refusedNoteRow({ path, reason }: RefusedNote): Row {
  return new Row({
    label: basename(path),
    description: `refused: ${reason}`,
    tooltip: [path, reason],
    icon: ICONS.error,
  });
}

function standingOf({
  kind,
  installed,
  pending,
  rejected,
  refused,
}: TeamAsset): Pick<RowOptions, 'description' | 'icon'> {
  const word = KIND_WORDS[kind];
  if (refused) return { description: `refused: ${refused}`, icon: ICONS.error };
  if (pending) return { description: facts(`${pending.change} ${word}`, authorOf(pending)), icon: ICONS.waiting };
  if (!installed) return { description: facts(word, 'not in use'), icon: ICONS.off };
  const description = facts(word, authorOf(installed), rejected && 'update declined');
  return { description, icon: new vscode.ThemeIcon(KIND_ICONS[kind]) };
}
