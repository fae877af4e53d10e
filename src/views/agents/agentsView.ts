import * as vscode from 'vscode';
import type { LiveSession } from '../../core/activity';
import { isUser } from '../../core/messages';
import { plural } from '../../core/text/text';
import type { MemoryLink } from '../memory/memoryLink';
import { oneAtATime } from '../ui/oneAtATime';
import { failureRow, type Row } from '../ui/rows';
import { Tree } from '../ui/tree';
import { facts } from '../ui/words';
import { failureOf } from '../wiring/failure';
import { deniedRows, elsewhereRows, machineRows, questionRow, rowsUnder, sessionRow } from './agentRows';
import type { Agents } from './agents';
import { waitingText } from './agentText';
import { inThisWindow } from './inThisWindow';
import { messageRows } from './messageRows';
import { isUnread } from './messageText';
import { Crew } from './workerRows';

const READ = { eventsOfSession: 30, decisions: 100 };
/** No event tells of an agent on another machine. */
const REDRAW_EVERY_MS = 5000;

/** The questions that wait, the agents, their messages and the latest denials. It reads events only for what is seen. */
export class AgentsView {
  private readonly tree = new Tree('harnessHub.agents');
  private readonly refresh = oneAtATime(() => this.draw());
  private readonly listeners: vscode.Disposable;
  /** Text that is forgotten leaves the events too. */
  private memoryChanges = 0;
  /** These are listed under a session without changing it. */
  private relayEvents = 0;

  constructor(
    private readonly agents: Agents,
    memory: MemoryLink,
  ) {
    const timer = setInterval(this.refresh, REDRAW_EVERY_MS);
    this.listeners = vscode.Disposable.from(
      { dispose: () => clearInterval(timer) },
      agents.onDidChange(this.refresh),
      agents.onEvent((event) => 'to' in event && this.relayEvents++),
      this.tree.view.onDidChangeVisibility(this.refresh),
      memory.onDidChange(() => {
        this.memoryChanges++;
        agents.rereadRelay();
        void this.refresh();
      }),
    );
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.tree).dispose();
  }

  private async draw(): Promise<void> {
    const { view } = this.tree;
    const { waiting, messages, isKnown, failure } = this.agents;
    const unread = messages.filter(isUnread).length;
    const tooltip = facts(waiting > 0 && waitingText(waiting), unread > 0 && plural(unread, 'unread message'));
    view.badge = tooltip ? { value: waiting + unread, tooltip } : undefined;
    if (!view.visible || !(isKnown || failure)) return;
    this.tree.show(failure ? [failureRow(failure)] : await this.rows().catch(failureRows));
  }

  private async rows(): Promise<Row[]> {
    const decisions = await this.agents.events({ kind: 'decision', limit: READ.decisions });
    const remote = await this.agents.onOtherMachines();
    const { questions, sessions, workers, messages } = this.agents;
    const isHere = inThisWindow();
    const crew = new Crew(workers, sessions);
    const rowsIn = (here: boolean): Row[] => [
      ...crew.principals.filter((session) => isHere(session) === here).map((session) => this.rowOf(session, crew)),
      ...crew.unattached
        .filter(({ folder, project }) => isHere({ cwd: folder, project }) === here)
        .map((worker) => crew.rowOf(worker)),
    ];
    return [
      ...questions.map(questionRow),
      ...rowsIn(true),
      ...elsewhereRows(
        sessions.filter((session) => !isHere(session)),
        rowsIn(false),
      ),
      ...machineRows(remote),
      ...messageRows(messages.filter(({ from, to }) => isUser(from) || isUser(to) || isHere(from))),
      ...deniedRows(decisions),
    ];
  }

  private rowOf(session: LiveSession, crew: Crew): Row {
    const workers = crew.under(session.name);
    const workerRows = workers.map((worker) => crew.rowOf(worker));
    return sessionRow(session, workers.filter(({ status }) => status === 'running').length, {
      revision: JSON.stringify([session, workerRows, this.memoryChanges, this.relayEvents]),
      read: () =>
        this.agents
          .events({ of: session, limit: READ.eventsOfSession })
          .then((events) => rowsUnder(session, workerRows, events), failureRows),
    });
  }
}

function failureRows(error: unknown): Row[] {
  return [failureRow(failureOf(error))];
}
