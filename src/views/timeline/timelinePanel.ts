import * as vscode from 'vscode';
import type { ActivityEvent } from '../../core/activity';
import { messageOf } from '../../core/errors';
import type { Agents } from '../agents/agents';
import { sessionKey } from '../agents/agentText';
import { inThisWindow } from '../agents/inThisWindow';
import type { MemoryLink } from '../memory/memoryLink';
import { showFailure } from '../ui/messages';
import { oneAtATime } from '../ui/oneAtATime';
import { pageHtml } from './pageHtml';
import { Plot, type Plotted, type SessionName } from './plot';
import { readFromPage, type ToPage } from './protocol';

/** As many as the hub keeps. With `slack` more, they are read anew. */
const EVENTS = { read: 10_000, slack: 2000 };

export interface TimelineSources {
  readonly agents: Agents;
  readonly memory: MemoryLink;
  /** Holds the page's script and style sheet, and nothing else. */
  readonly folder: vscode.Uri;
  open(plotted: Plotted, what: 'openRecord' | 'openFile'): Promise<void>;
}

/** Feeds the timeline's page while it can be seen. The editor drops a hidden page, which asks again when it is back. */
export class TimelinePanel {
  private readonly update = oneAtATime(() => this.send().catch((error) => this.fail(error)));
  private events = new Map<string, ActivityEvent>();
  /** Those that the page has not been told of. */
  private fresh: ActivityEvent[] = [];
  /** A lane keeps its name after its session has left the list of live ones. */
  private readonly names = new Map<string, SessionName>();
  /** What the page shows. */
  private plot: Plot | undefined;
  /** Undefined while there is no page. */
  private scope: { allProjects: boolean } | undefined;
  private isStale = true;

  constructor(
    readonly panel: vscode.WebviewPanel,
    private readonly sources: TimelineSources,
  ) {
    const { agents, memory, folder } = sources;
    const { webview } = panel;
    const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message) => this.obey(message).catch((error) => showFailure(error, 'Timeline'))),
      panel.onDidChangeViewState(() => panel.visible || this.rest()),
      agents.onEvent((event) => this.note(event)),
      // This comes a few times a second at most, however many events there are.
      agents.onDidChange(this.update),
      memory.onDidForget(() => this.reload()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.reload()),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.rest();
    });
    panel.iconPath = vscode.Uri.joinPath(folder, '../../media/icon.png');
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    webview.html = pageHtml({
      origin: webview.cspSource,
      script: address('timeline.js'),
      style: address('timeline.css'),
    });
  }

  private async obey(message: unknown): Promise<void> {
    const request = readFromPage(message);
    if (request?.kind === 'load') {
      this.scope = { allProjects: request.allProjects };
      return this.reload();
    }
    const plotted = request && this.plot?.marks.get(request.id);
    if (plotted) await this.sources.open(plotted, request.kind);
  }

  private note(event: ActivityEvent): void {
    if (!this.scope || this.events.has(event.id)) return;
    this.events.set(event.id, event);
    this.fresh.push(event);
  }

  private reload(): Promise<void> {
    this.isStale = true;
    return this.update();
  }

  private rest(): void {
    this.scope = this.plot = undefined;
    this.events.clear();
    this.fresh = [];
  }

  private async send(): Promise<void> {
    const { agents } = this.sources;
    if (agents.failure) throw new Error(agents.failure.message);
    if (!this.scope || !agents.isKnown) return;
    const isWhole = this.isStale || this.events.size > EVENTS.read + EVENTS.slack;
    if (isWhole) await this.readAll();
    if (!this.scope) return;
    const isShown = this.scope.allProjects ? () => true : inThisWindow();
    const fresh = this.fresh.splice(0).filter(isShown);
    const earlier = isWhole ? undefined : this.plot;
    // Plotting everything anew holds up the extension host, and most events only add a mark.
    const added = earlier?.extend(fresh, agents.sessions);
    if (added?.length === 0) return;
    this.learn(agents.sessions);
    const plot =
      earlier && added
        ? earlier
        : new Plot([...this.events.values()].filter(isShown), agents.sessions, [...this.names.values()]);
    this.plot = plot;
    this.post({
      kind: isWhole ? 'all' : 'more',
      lanes: [...plot.lanes.values()],
      marks: added ?? plot.marksSince(earlier),
    });
  }

  private async readAll(): Promise<void> {
    const { agents } = this.sources;
    this.isStale = false;
    this.events.clear();
    const [past, names] = await Promise.all([agents.events({ limit: EVENTS.read }), agents.sessionNames()]);
    this.names.clear();
    this.learn(names);
    this.events = new Map([...past, ...this.events.values()].map((event) => [event.id, event]));
  }

  private learn(names: readonly SessionName[]): void {
    for (const each of names) this.names.set(sessionKey(each), each);
  }

  private fail(error: unknown): void {
    this.isStale = true;
    this.post({ kind: 'failure', message: messageOf(error) });
  }

  private post(message: ToPage): void {
    if (this.scope) void this.panel.webview.postMessage(message);
  }
}
