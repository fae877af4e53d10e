import * as vscode from 'vscode';
import type { AssetDiff, TeamAsset } from '../../core/team';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { literal } from '../ui/literal';
import { confirm, inform } from '../ui/messages';
import { pickOne } from '../ui/picks';
import { facts } from '../ui/words';
import type { Team } from './team';
import { tellNotices } from './teamCommands';
import { authorOf, changeText, KIND_WORDS, keyOf, titleOf } from './teamText';

export function reviewCommands(context: Context, team: Team): Commands {
  /** The version of each asset whose diff this window showed last. No other can be accepted from here. */
  const shown = new Map<string, string>();

  const review = async ({ remote, kind, name }: TeamAsset): Promise<void> => {
    const diff = await team.call('teamDiff', { remote, kind, name });
    await showDiff(context, diff);
    shown.set(keyOf(diff), diff.version);
    const question = `${changeText(diff, diff)} Accept this version for your agents?`;
    const answer = await vscode.window.showInformationMessage(literal(question), 'Accept', 'Reject');
    if (answer) await decide(team, answer === 'Accept' ? 'teamAccept' : 'teamReject', diff, diff.version);
  };
  const chooseChange = (key: string | undefined): Promise<TeamAsset | undefined> =>
    chooseAsset(team, key, ({ pending, rejected }) => pending ?? rejected, 'Nothing waits for review.');

  return {
    reviewAsset: async ([key]) => {
      const asset = await chooseChange(key);
      if (asset) await review(asset);
    },
    acceptAsset: async ([key]) => {
      const asset = await chooseChange(key);
      if (!asset) return;
      const version = shown.get(keyOf(asset));
      const wasShown = version !== undefined && version === (asset.pending ?? asset.rejected)?.version;
      await (wasShown ? decide(team, 'teamAccept', asset, version) : review(asset));
    },
    rejectAsset: async ([key]) => {
      const asset = await chooseAsset(team, key, ({ pending }) => pending, 'Nothing waits for review.');
      if (asset?.pending) await decide(team, 'teamReject', asset, asset.pending.version);
    },
    rollBackAsset: async ([key]) => {
      const asset = await chooseAsset(team, key, ({ installed }) => installed, 'No team asset is in use.');
      const effect = 'Your harnesses get the version that you accepted before, or none if this was the first.';
      if (!asset || !(await confirm(`Roll back ${titleOf(asset)}?`, [effect], 'Roll Back'))) return;
      const { remote, kind, name } = asset;
      tellNotices(await team.call('teamRollback', { remote, kind, name }), `Rolled back ${titleOf(asset)}.`);
    },
  };
}

async function chooseAsset(
  team: Team,
  key: string | undefined,
  versionOf: (asset: TeamAsset) => { readonly author: string } | undefined,
  none: string,
): Promise<TeamAsset | undefined> {
  const assets = team.status.assets.filter((asset) => versionOf(asset) && (!key || key === keyOf(asset)));
  if (assets.length === 0) inform(none);
  return pickOne('Choose a team asset', assets, (asset) => {
    const version = versionOf(asset);
    return [asset.name, facts(KIND_WORDS[asset.kind], asset.remote, version && authorOf(version))];
  });
}

async function decide(
  team: Team,
  method: 'teamAccept' | 'teamReject',
  { remote, kind, name }: Pick<TeamAsset, 'remote' | 'kind' | 'name'>,
  version: string,
): Promise<void> {
  const done = `${method === 'teamAccept' ? 'Accepted' : 'Rejected'} ${titleOf({ remote, kind, name })}.`;
  tellNotices(await team.call(method, { remote, kind, name, version }), done);
}

async function showDiff({ documents }: Context, diff: AssetDiff): Promise<void> {
  const rows = diff.files.map(({ path, before, after }) => {
    const sides = [before, after].map((text) => (text === undefined ? undefined : documents.addPlainFile(path, text)));
    return [sides[1] ?? sides[0], ...sides];
  });
  await vscode.commands.executeCommand('vscode.changes', literal(`Review: ${diff.name}, by ${authorOf(diff)}`), rows);
}
