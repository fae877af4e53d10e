import * as vscode from 'vscode';
import type { Context } from '../context';
import { registerCommands } from '../ui/commands';
import { captureCommands } from './captureCommands';
import { createPausedItem } from './captureState';
import { forgetCommands } from './forgetCommands';
import { memoryCommands } from './memoryCommands';
import { provideMemoryDocuments } from './memoryDocuments';
import type { MemoryLink } from './memoryLink';
import { MemoryView } from './memoryView';
import { noteCommands } from './noteCommands';
import { NoteFiles } from './noteFiles';

/** All of memory in the editor. Nothing is read or watched until the view or a document is opened. */
export function createMemoryControls(context: Context, memory: MemoryLink): vscode.Disposable {
  const view = new MemoryView(context, memory);
  const noteFiles = new NoteFiles(memory);
  const commands = registerCommands({
    ...memoryCommands(context, memory),
    ...noteCommands(memory),
    ...forgetCommands(memory, noteFiles),
    ...captureCommands(context),
    showMoreMemory: ([list = '']) => view.showMore(list),
  });
  const documents = provideMemoryDocuments(memory);
  return vscode.Disposable.from(view, noteFiles, commands, documents, createPausedItem(context));
}
