import * as vscode from 'vscode';
import { EDIT_SCHEME, itemAt } from './items';
import type { MemoryLink } from './memoryLink';
import { tellOfOmissions } from './noteCommands';

/** Lets a note be edited as a document: saving it rewords the note. Its text is never in a file of its own. */
export class NoteFiles implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;

  private readonly registrations: vscode.Disposable;

  constructor(private readonly memory: MemoryLink) {
    this.registrations = vscode.Disposable.from(
      vscode.workspace.registerFileSystemProvider(EDIT_SCHEME, this, { isCaseSensitive: true }),
      memory.onDidChange(() => {
        this.changed.fire(openNotes().map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
      }),
    );
  }

  /** A forgotten note reads as empty, which blanks its editor. By the time, the editor notices a rival edit. */
  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const note = await this.memory.recordOf(itemAt(uri));
    const mtime = note ? Date.parse(note.time) : Date.now();
    return { type: vscode.FileType.File, ctime: 0, mtime, size: Buffer.byteLength(note?.text ?? '') };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from((await this.memory.recordOf(itemAt(uri)))?.text ?? '');
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const item = itemAt(uri);
    const text = new TextDecoder().decode(content);
    tellOfOmissions(text, await this.memory.change(item, 'editNote', { id: item.id, text }));
  }

  /** Closes the editors of forgotten notes, even with unsaved changes, which the editor would keep in a backup. */
  async closeForgotten(): Promise<void> {
    for (const document of openNotes()) {
      if (await this.memory.recordOf(itemAt(document.uri))) continue;
      await vscode.window.showTextDocument(document);
      await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    }
  }

  watch = (): vscode.Disposable => vscode.Disposable.from();
  readDirectory = refuse;
  createDirectory = refuse;
  delete = refuse;
  rename = refuse;

  dispose(): void {
    vscode.Disposable.from(this.registrations, this.changed).dispose();
  }
}

function openNotes(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === EDIT_SCHEME);
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions('Notes are made and forgotten in the Memory view.');
}
