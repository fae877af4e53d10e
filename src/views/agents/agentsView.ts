import * as vscode from 'vscode';
import type { LiveSession } from '../../core/activity';
import type { MemoryLink } from '../memory/memoryLink';
import { oneAtATime } from '../ui/oneAtATime';
import { failureRow, type Row, Tree } from '../ui/rows';
import { failureOf } from '../wiring/failure';
import { deniedRows, elsewhereRows, questionRow, sessionRow } from './agentRows';
import type { Agents } from './agents';
import { sessionKey, waitingText } from './agentText';
import { inThisWindow } from './inThisWindow';

const READ = { eventsOfSession: 30, decisions: 100 };

/** The questions that wait, the live sessions and the latest denials. It reads events only for what can be seen. */
export class AgentsView {
  private readonly tree = new Tree('harnessHub.agents', (row) => this.noteOpen(row));
  private readonly refresh = oneAtATime(() => this.draw());
  private readonly listeners: vscode.Disposable;
  /** The keys of the sessions whose rows are open. */
  private open = new Set<string>();

  constructor(
    private readonly agents: Agents,
    memory: MemoryLink,
  ) {
    const { view } = this.tree;
    this.listeners = vscode.Disposable.from(
      agents.onDidChange(this.refresh),
      // Forgotten text leaves the events too.
      memory.onDidChange(this.refresh),
      view.onDidChangeVisibility(this.refresh),
      view.onDidCollapseElement(({ element }) => this.open.delete(element.subjects[0] ?? '')),
      view.onDidExpandElement(({ element }) => this.noteOpen(element)),
    );
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.tree).dispose();
  }

  private noteOpen({ subjects: [key] }: Row): void {
    if (key === undefined || this.open.has(key)) return;
    this.open.add(key);
    void this.refresh();
  }

  private async draw(): Promise<void> {
    const { view } = this.tree;
    const { waiting, isKnown, failure } = this.agents;
    view.badge = waiting > 0 ? { value: waiting, tooltip: waitingText(waiting) } : undefined;
    if (!view.visible || !(isKnown || failure)) return;
    this.tree.show(
      failure ? [failureRow(failure)] : await this.rows().catch((error) => [failureRow(failureOf(error))]),
    );
  }

  private async rows(): Promise<Row[]> {
    const { questions, sessions } = this.agents;
    this.open = new Set(sessions.map(sessionKey).filter((key) => this.open.has(key)));
    const isHere = inThisWindow();
    const others = sessions.filter((session) => !isHere(session));
    const [here, elsewhere, decisions] = await Promise.all([
      Promise.all(sessions.filter(isHere).map((session) => this.rowOf(session))),
      Promise.all(others.map((session) => this.rowOf(session))),
      this.agents.events({ kind: 'decision', limit: READ.decisions }),
    ]);
    return [...questions.map(questionRow), ...here, ...elsewhereRows(others, elsewhere), ...deniedRows(decisions)];
  }

  private async rowOf(session: LiveSession): Promise<Row> {
    const isOpen = this.open.has(sessionKey(session));
    return sessionRow(
      session,
      isOpen ? await this.agents.events({ of: session, limit: READ.eventsOfSession }) : undefined,
    );
  }
}
