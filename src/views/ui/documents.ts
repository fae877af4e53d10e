import * as vscode from 'vscode';
import { shortHash } from '../../core/hash';

const SCHEME = 'harness-hub';

/** Shows text that is in no file, such as a record or one side of a preview. */
export class ReadOnlyDocuments {
  private readonly texts = new Map<string, string>();
  private readonly registration = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  /** The path gives the document its title and language. */
  add(path: string, text: string): vscode.Uri {
    const uri = vscode.Uri.file(path).with({ scheme: SCHEME, query: shortHash(text) });
    this.texts.set(uri.toString(), text);
    return uri;
  }

  /** For text of an agent's. In package.json, the folder selects plain text with wrapped lines and no links. */
  addPlain(title: string, text: string): vscode.Uri {
    return this.add(`/Harness Hub/${title}`, text);
  }

  /** The same for a file of someone else's. Without the quotes, a name such as SKILL.md would choose its own language. */
  addPlainFile(path: string, text: string): vscode.Uri {
    return this.addPlain(`“${path.replace(/[\\/]/g, ' › ')}”`, text);
  }

  async showPlain(title: string, text: string): Promise<void> {
    await vscode.commands.executeCommand('vscode.open', this.addPlain(title, text));
  }

  dispose(): void {
    this.registration.dispose();
  }
}

/** The command that opens a file at a 1-based line. */
export function openCommand(file: string, line = 1): Required<Pick<vscode.Command, 'title' | 'command' | 'arguments'>> {
  const start = new vscode.Position(Math.max(line - 1, 0), 0);
  const options: vscode.TextDocumentShowOptions = { selection: new vscode.Range(start, start) };
  return { title: 'Open', command: 'vscode.open', arguments: [vscode.Uri.file(file), options] };
}

export async function openAt(file: string, line?: number): Promise<void> {
  const { command, arguments: args } = openCommand(file, line);
  await vscode.commands.executeCommand(command, ...args);
}
