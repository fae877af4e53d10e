import * as vscode from 'vscode';
import type { LiveSession } from '../../core/activity';
import type { MemoryLink } from '../memory/memoryLink';
import { oneAtATime } from '../ui/oneAtATime';
import { failureRow, type Row, Tree } from '../ui/rows';
import { failureOf } from '../wiring/failure';
import { deniedRows, elsewhereRows, questionRow, rowsUnder, sessionRow } from './agentRows';
import type { Agents } from './agents';
import { waitingText } from './agentText';
import { inThisWindow } from './inThisWindow';

const READ = { eventsOfSession: 30, decisions: 100 };

/** The questions that wait, the live sessions and the latest denials. It reads events only for what can be seen. */
export class AgentsView {
  private readonly tree = new Tree('harnessHub.agents');
  private readonly refresh = oneAtATime(() => this.draw());
  private readonly listeners: vscode.Disposable;
  /** Text that is forgotten leaves the events too. */
  private memoryChanges = 0;

  constructor(
    private readonly agents: Agents,
    memory: MemoryLink,
  ) {
    this.listeners = vscode.Disposable.from(
      agents.onDidChange(this.refresh),
      this.tree.view.onDidChangeVisibility(this.refresh),
      memory.onDidChange(() => {
        this.memoryChanges++;
        void this.refresh();
      }),
    );
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.tree).dispose();
  }

  private async draw(): Promise<void> {
    const { view } = this.tree;
    const { waiting, isKnown, failure } = this.agents;
    view.badge = waiting > 0 ? { value: waiting, tooltip: waitingText(waiting) } : undefined;
    if (!view.visible || !(isKnown || failure)) return;
    this.tree.show(failure ? [failureRow(failure)] : await this.rows().catch(failureRows));
  }

  private async rows(): Promise<Row[]> {
    const decisions = await this.agents.events({ kind: 'decision', limit: READ.decisions });
    const { questions, sessions } = this.agents;
    const isHere = inThisWindow();
    const others = sessions.filter((session) => !isHere(session));
    const rowOf = (session: LiveSession): Row => this.rowOf(session);
    return [
      ...questions.map(questionRow),
      ...sessions.filter(isHere).map(rowOf),
      ...elsewhereRows(others, others.map(rowOf)),
      ...deniedRows(decisions),
    ];
  }

  private rowOf(session: LiveSession): Row {
    return sessionRow(session, {
      revision: JSON.stringify([session, this.memoryChanges]),
      read: () =>
        this.agents
          .events({ of: session, limit: READ.eventsOfSession })
          .then((events) => rowsUnder(session, events), failureRows),
    });
  }
}

function failureRows(error: unknown): Row[] {
  return [failureRow(failureOf(error))];
}
