import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { TeamAsset } from '../../core/team';
import type { Context } from '../context';
import { Claims, type Notice } from '../notices/claims';
import { literal } from '../ui/literal';
import { showFailure } from '../ui/messages';
import { namesOf } from '../ui/words';
import type { Team } from './team';
import { changeText, keyOf } from './teamText';

/** Longer than windows can differ in noticing, so that the one the user is looking at speaks. */
const UNFOCUSED_WAITS_MS = 2000;

/** Tells one window, once, of each version that waits for review. Those that arrive together share a notification. */
export function announceAssets({ paths }: Context, team: Team): vscode.Disposable {
  const claims = new Claims(paths, 'announced-assets');
  const contend = async (): Promise<void> => {
    if (team.failure) return;
    claims.keepOnly(team.pending.map(keyOf), team.time);
    if (team.pending.every((asset) => claims.isClaimed(noticeOf(asset)))) return;
    if (!vscode.window.state.focused) await delay(UNFOCUSED_WAITS_MS);
    const news = team.pending.filter((asset) => !claims.isClaimed(noticeOf(asset)));
    // Whoever claims the first takes them all, so that two windows never split them.
    if (!news[0] || !claims.claim(noticeOf(news[0]))) return;
    for (const asset of news.slice(1)) claims.claim(noticeOf(asset));
    await tellOf(news);
  };
  return team.onDidChange(() => contend().catch((error) => showFailure(error, 'A team asset waits for review')));
}

function noticeOf(asset: TeamAsset): Notice {
  return { subject: keyOf(asset), details: asset.pending?.version ?? '' };
}

async function tellOf(assets: readonly TeamAsset[]): Promise<void> {
  const [only] = assets.length === 1 ? assets : [];
  const text = only?.pending
    ? `${changeText(only, only.pending)} It waits for your review.`
    : `${assets.length} team assets wait for your review: ${namesOf(assets)}.`;
  if (await vscode.window.showInformationMessage(literal(text), 'Review'))
    await vscode.commands.executeCommand('harnessHub.reviewAsset', ...(only ? [keyOf(only)] : []));
}
