import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { MemoryRecord } from '../../core/records';
import type { Method, Params, Result } from '../../hookServer/api';
import type { Context } from '../context';
import { trustedRoots } from '../ui/folders';
import type { Item, Place } from './items';

const GATHER_CHANGES_MS = 1000;
/** Forgetting records changes the first, and forgetting a project removes the second or its whole folder. */
const FORGETTING = ['forgotten', 'project.json'];

/** The window's one way to memory. It refuses a folder that is not trusted, and tells when memory may have changed. */
export class MemoryLink {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly forgot = new vscode.EventEmitter<void>();
  private readonly surveys: vscode.Disposable;
  private watcher: vscode.FileSystemWatcher | undefined;
  private timer: NodeJS.Timeout | undefined;
  private hasForgotten = false;

  constructor(private readonly context: Context) {
    // A survey follows a change of folders, trust or settings. It also comes each minute, for what a watcher misses.
    this.surveys = context.monitor.onDidChange(() => this.changeSoon());
  }

  async read<M extends Method>(place: Place, method: M, params: Omit<Params<M>, 'caller'>): Promise<Result<M>> {
    const { folder, projectKey } = place;
    if (!trustedRoots().includes(folder)) throw new Error(`${folder} is not open and trusted in this window.`);
    const caller = { kind: 'user', folder, projectKey };
    const result = await this.context.hub.call(method, { ...params, caller } as Params<M>);
    this.watcher ??= this.watchStore();
    return result;
  }

  /** A call that changes memory, which then shows at once. */
  change<M extends Method>(place: Place, method: M, params: Omit<Params<M>, 'caller'>): Promise<Result<M>> {
    return this.read(place, method, params).finally(() => this.changed.fire());
  }

  /** Tells when records were forgotten, here or elsewhere. That is far rarer than a change. */
  onDidForget(listener: () => unknown): vscode.Disposable {
    this.watcher ??= this.watchStore();
    return this.forgot.event(listener);
  }

  /** Undefined once it is forgotten. */
  async recordOf(item: Item): Promise<MemoryRecord | undefined> {
    return (await this.read(item, 'get', { ids: [item.id] }))[0];
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watcher?.dispose();
    vscode.Disposable.from(this.surveys, this.changed, this.forgot).dispose();
  }

  private watchStore(): vscode.FileSystemWatcher {
    const files = new vscode.RelativePattern(vscode.Uri.file(this.context.paths.store), '**');
    const watcher = vscode.workspace.createFileSystemWatcher(files);
    const onChange = ({ fsPath }: vscode.Uri): void => {
      this.hasForgotten ||= FORGETTING.includes(basename(fsPath)) || dirname(fsPath) === this.context.paths.store;
      this.changeSoon();
    };
    for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(onChange);
    // The watcher takes a moment to start.
    this.changeSoon();
    return watcher;
  }

  private changeSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.changed.fire();
      if (this.hasForgotten) this.forgot.fire();
      this.hasForgotten = false;
    }, GATHER_CHANGES_MS);
  }
}
