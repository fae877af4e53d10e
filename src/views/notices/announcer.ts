import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { messageOf } from '../../core/errors';
import { openLog } from '../../core/log';
import type { Problem } from '../../core/problems';
import type { Context } from '../context';
import { CONSENT } from '../harnesses/harnessCommands';
import { APPLIES, isAwaited } from '../harnesses/standing';
import { literal } from '../ui/literal';
import { showFailure } from '../ui/messages';
import { namesOf, withTilde } from '../ui/words';
import type { Survey, SurveyedHarness } from '../wiring/survey';
import { Claims, type Notice } from './claims';

/** How long trouble must last to be announced: a program that is halfway through saving its files is not drift. */
const SETTLE_MS = 1000;
/** Longer by more than windows can differ in noticing, so that the one the user is looking at speaks. */
const SETTLE_UNFOCUSED_MS = 3000;

/** Tells the user of each new harness, drift or problem once, from one window. */
export class Announcer {
  private readonly claims: Claims;
  private readonly listener: vscode.Disposable;
  private settling = false;
  private failing = false;

  constructor(private readonly context: Context) {
    this.claims = new Claims(context.paths);
    const log = openLog(context.paths, 'editor');
    this.listener = context.monitor.onDidChange(() => {
      this.review().catch((error) => log(`Could not check for notices: ${messageOf(error)}`));
    });
  }

  dispose(): void {
    this.listener.dispose();
  }

  private async review(): Promise<void> {
    const { survey, failure } = this.context.monitor;
    if (failure && !this.failing) void showFailure(failure, 'Harness Hub is not working');
    this.failing = failure !== undefined;
    if (failure || !survey) return;
    // A config that cannot be read for now may still hold the drift that was announced.
    const troubled = survey.harnesses.filter(({ state }) => state === 'drifted' || state === 'unreadable');
    // An offer is never forgotten, so a harness that goes and comes back is not offered again.
    const kept = [
      ...Object.keys(survey.names).map((id) => offerNotice({ id })),
      ...troubled.map(driftNotice),
      ...survey.problems.map(problemNotice),
    ];
    const subjects = kept.map(({ subject }) => subject);
    this.claims.keepOnly(subjects, survey.time);
    const news = noticesIn(survey).filter((notice) => !this.claims.isClaimed(notice));
    if (news.length > 0 && !this.settling) await this.announceIfLasting(news);
  }

  private async announceIfLasting(news: readonly Notice[]): Promise<void> {
    const { monitor } = this.context;
    this.settling = true;
    try {
      await delay(vscode.window.state.focused ? SETTLE_MS : SETTLE_UNFOCUSED_MS);
      const { harnesses, problems } = await monitor.refresh();
      const isOurs = (notice: Notice): boolean =>
        news.some((first) => isDeepStrictEqual(first, notice)) && this.claims.claim(notice);
      const drifted = harnesses.filter(APPLIES.repair).filter((harness) => isOurs(driftNotice(harness)));
      if (drifted.length > 0) void this.announceDrift(drifted);
      const found = harnesses.filter(isNew).filter((harness) => isOurs(offerNotice(harness)));
      if (found.length > 0) void offer(found);
      for (const problem of problems) if (isOurs(problemNotice(problem))) void announceProblem(problem);
    } finally {
      this.settling = false;
    }
    // Whatever turned up during the wait gets its own turn.
    monitor.refreshSoon();
  }

  private async announceDrift(harnesses: readonly SurveyedHarness[]): Promise<void> {
    const ids = harnesses.map(({ id }) => id);
    const message = literal(`Another program changed Harness Hub's entries in ${namesOf(harnesses)}.`);
    let answer = await vscode.window.showWarningMessage(message, 'Repair', 'Show Diff', 'Ignore');
    if (answer === 'Show Diff') {
      await vscode.commands.executeCommand('harnessHub.preview', ...ids);
      answer = await vscode.window.showWarningMessage(message, 'Repair', 'Ignore');
    }
    if (answer === 'Repair') await vscode.commands.executeCommand('harnessHub.repair', ...ids);
    if (answer === 'Ignore') {
      for (const harness of harnesses) this.claims.ignore(driftNotice(harness));
      this.context.monitor.refreshSoon();
    }
  }
}

export function driftNotice({ id, drift }: SurveyedHarness): Notice {
  return { subject: `drift:${id}`, details: drift.join('\n') };
}

function problemNotice({ subject, message }: Problem): Notice {
  return { subject: `problem:${subject}`, details: message };
}

function offerNotice({ id }: { readonly id: string }): Notice {
  return { subject: `offer:${id}`, details: '' };
}

function isNew(harness: SurveyedHarness): boolean {
  return harness.state === 'detected' && isAwaited(harness);
}

function noticesIn({ harnesses, problems }: Survey): Notice[] {
  return [
    ...harnesses.filter(isNew).map(offerNotice),
    ...harnesses.filter(APPLIES.repair).map(driftNotice),
    ...problems.map(problemNotice),
  ];
}

async function offer(harnesses: readonly SurveyedHarness[]): Promise<void> {
  const message = literal(`Found ${namesOf(harnesses)}. Connect to the shared memory? ${CONSENT}`);
  if ((await vscode.window.showInformationMessage(message, 'Connect', 'No, Thanks')) !== 'Connect') return;
  await vscode.commands.executeCommand('harnessHub.connect', ...harnesses.map(({ id }) => id));
}

async function announceProblem({ message }: Problem): Promise<void> {
  if (await vscode.window.showWarningMessage(literal(withTilde(message)), 'Show Log')) {
    await vscode.commands.executeCommand('harnessHub.showLog');
  }
}
