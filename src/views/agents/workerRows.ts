import * as vscode from 'vscode';
import type { LiveSession } from '../../core/activity';
import { age } from '../../core/text/text';
import type { Worker } from '../../relay/workers/worker';
import { harnessName } from '../ui/harnessNames';
import { glimpse, revealed } from '../ui/literal';
import { ICONS, Row } from '../ui/rows';
import { facts } from '../ui/words';

const LONGEST = { description: 80, tooltip: 600 };
const ENDED_SHOWN_FOR_MS = 10 * 60_000;

const STATUS_ICONS: Record<Worker['status'], vscode.ThemeIcon> = {
  running: new vscode.ThemeIcon('server-process', new vscode.ThemeColor('charts.blue')),
  done: ICONS.ready,
  failed: ICONS.error,
  'timed-out': ICONS.error,
  cancelled: new vscode.ThemeIcon('circle-slash'),
};

/** Who started whom, among the workers that run or have just ended. */
export class Crew {
  private readonly workers: readonly Worker[];

  constructor(
    workers: readonly Worker[],
    private readonly sessions: readonly LiveSession[],
  ) {
    this.workers = workers.filter(({ ended }) => !ended || Date.now() - Date.parse(ended) < ENDED_SHOWN_FOR_MS);
  }

  /** The sessions that are no worker's. */
  get principals(): LiveSession[] {
    return this.sessions.filter((session) => !this.workers.some(({ name }) => name === session.name));
  }

  /** The user's own, and those whose parent is gone. */
  get unattached(): Worker[] {
    const known = [...this.sessions, ...this.workers];
    return this.workers.filter((worker) => !known.some(({ name }) => isUnder(worker, name)));
  }

  under(name: string): Worker[] {
    return this.workers.filter((worker) => isUnder(worker, name));
  }

  rowOf(worker: Worker): Row {
    const { id, name, harness, status, task = '', cause, started, worktree, folder } = worker;
    const session = this.sessions.find((each) => each.name === name);
    const state = facts(`worker, ${status}`, status === 'running' && revealed(session?.tool ?? ''));
    return new Row({
      id: `worker ${id}`,
      label: name,
      description: facts(state, glimpse(cause ?? task, LONGEST.description)),
      tooltip: [
        facts(harnessName(harness), state, `started ${age(started)}`),
        worktree ? `${worktree.path} (${worktree.branch})` : folder,
        ...[task, cause ?? ''].map((text) => glimpse(text, LONGEST.tooltip)),
      ],
      icon: STATUS_ICONS[status],
      subjects: [name],
      actions: [
        ...(status === 'running' ? ['steerWorker', 'cancelWorker'] : []),
        ...(session ? ['openLiveSession', 'continueIn'] : []),
      ],
      children: this.under(name).map((child) => this.rowOf(child)),
      expanded: true,
    });
  }
}

/** What a subagent started counts as its session's. */
function isUnder({ parent }: Worker, name: string): boolean {
  return parent?.split('/')[0] === name;
}
