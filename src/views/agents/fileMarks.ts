import { join, relative } from 'node:path';
import * as vscode from 'vscode';
import type { WorkedFile } from '../../core/messages';
import { isInside, realPath } from '../../core/project';
import { oneAtATime } from '../ui/oneAtATime';
import type { Agents } from './agents';

const COLOUR = new vscode.ThemeColor('harnessHub.agentFileForeground');

/** Marks the files that live sessions have changed in the last minutes, in the explorer and on tabs. */
export class FileMarks implements vscode.FileDecorationProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri[]>();
  readonly onDidChangeFileDecorations = this.changed.event;

  private readonly refresh = oneAtATime(() => this.read());
  private readonly listeners: vscode.Disposable;
  /** By the file's URI. */
  private tooltips = new Map<string, string>();
  private isStale = true;

  constructor(private readonly agents: Agents) {
    this.listeners = vscode.Disposable.from(
      vscode.window.registerFileDecorationProvider(this),
      agents.onEvent(({ tool }) => {
        this.isStale ||= tool?.action === 'write';
      }),
      // While there are sessions this also comes each minute, which takes away the marks that have aged.
      agents.onDidChange(() => (this.isStale || this.tooltips.size > 0) && agents.isKnown && this.refresh()),
    );
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    const tooltip = this.tooltips.get(uri.toString());
    return tooltip ? { badge: 'AI', tooltip, color: COLOUR, propagate: true } : undefined;
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.changed).dispose();
  }

  private async read(): Promise<void> {
    this.isStale = false;
    // The Agents view says so when the hub fails.
    const files = this.agents.sessions.length > 0 ? await this.agents.workedFiles().catch(() => []) : [];
    const [before, now] = [this.tooltips, tooltipsOf(files)];
    this.tooltips = now;
    const differing = [...new Set([...before.keys(), ...now.keys()])].filter((uri) => before.get(uri) !== now.get(uri));
    if (differing.length > 0) this.changed.fire(differing.map((uri) => vscode.Uri.parse(uri)));
  }
}

/** The hub resolves links, and the editor knows a file by the path under which its folder was opened. */
function tooltipsOf(files: readonly WorkedFile[]): Map<string, string> {
  const tooltips = new Map<string, string>();
  for (const { uri: folder } of vscode.workspace.workspaceFolders ?? []) {
    const real = realPath(folder.fsPath);
    for (const { path, name, time } of files.filter((file) => isInside(real, file.path))) {
      const uri = vscode.Uri.file(join(folder.fsPath, relative(real, path))).toString();
      const change = `by ${name} at ${new Date(time).toLocaleTimeString()}`;
      const known = tooltips.get(uri);
      if (!known?.includes(change)) tooltips.set(uri, known ? `${known}, ${change}` : `Changed ${change}`);
    }
  }
  return tooltips;
}
