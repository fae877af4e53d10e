import { on } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import * as vscode from 'vscode';
import { writePrivateFile } from '../../core/files/privateFiles';
import { projectOf } from '../../core/project';
import { plural } from '../../core/text/text';
import type { HistoryReport, PastProject } from '../../hookServer/errands/historyImport';
import {
  describeGaps,
  describeProgress,
  describeProject,
  describeResult,
  sessionsIn,
} from '../../hookServer/errands/historyWords';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { trustedRoots } from '../ui/folders';
import { literal } from '../ui/literal';
import { inform, showFailure, withProgress } from '../ui/messages';
import { withTilde } from '../ui/words';
import type { ImportReply, ImportRequest } from './importThread';

export function importCommands(context: Context): Commands {
  return { importHistory: () => importHistory(context) };
}

/** Asks once in the life of the hub's folder, and only when there is something to import. */
export async function offerImport(context: Context): Promise<void> {
  const mark = join(context.paths.state, 'import-offered');
  if (existsSync(mark)) return;
  try {
    writePrivateFile(mark, '');
    const { projects } = await inThread(context, (thread) => ask(thread, { kind: 'find' }));
    if (projects.length === 0) return;
    const found = `${plural(sessionsIn(projects), 'earlier session')} in ${plural(projects.length, 'project')}`;
    const message = `Your harnesses hold ${found}. Add them to the shared memory, with secrets redacted?`;
    const answer = await vscode.window.showInformationMessage(message, 'Choose Projects', 'Not Now');
    if (answer === 'Choose Projects') await importHistory(context);
  } catch (error) {
    void showFailure(error, 'History was not imported');
  }
}

async function importHistory(context: Context): Promise<void> {
  const report = await inThread(context, async (thread) => {
    const found = await withProgress('Looking for history', () => ask(thread, { kind: 'find' }));
    if (found.projects.length === 0) return found.report;
    const chosen = await pick(found.projects);
    return chosen.length > 0 ? runWithProgress(thread, chosen) : undefined;
  });
  if (report) void showReport(context, report);
}

async function pick(projects: readonly PastProject[]): Promise<PastProject[]> {
  const open = trustedRoots().map((root) => projectOf(root).key);
  const items = projects.map((project) => ({
    label: literal(withTilde(project.folder)),
    description: describeProject(project),
    picked: open.includes(project.key),
    project,
  }));
  const options = { canPickMany: true, ignoreFocusOut: true, placeHolder: 'Choose the projects to import' } as const;
  const picked = await vscode.window.showQuickPick(
    items.sort((a, b) => Number(b.picked) - Number(a.picked)),
    options,
  );
  return picked?.map(({ project }) => project) ?? [];
}

async function runWithProgress(thread: Worker, projects: readonly PastProject[]): Promise<HistoryReport> {
  const total = sessionsIn(projects);
  const options = { location: vscode.ProgressLocation.Notification, title: 'Importing history', cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    token.onCancellationRequested(() => thread.postMessage({ kind: 'cancel' } satisfies ImportRequest));
    let shown = 0;
    const { report } = await ask(thread, { kind: 'run', keys: projects.map(({ key }) => key) }, (sofar) => {
      progress.report({ message: describeProgress(sofar, total), increment: (100 * (sofar.sessions - shown)) / total });
      shown = sofar.sessions;
    });
    return report;
  });
}

async function showReport({ documents }: Context, report: HistoryReport): Promise<void> {
  const result = report.sessions > 0 || report.cancelled ? describeResult(report) : 'No history was found.';
  const gaps = describeGaps(report);
  if (gaps.length === 0) return inform(result);
  if (!(await vscode.window.showWarningMessage(`${result} Some was skipped or could not be read.`, 'Show Details')))
    return;
  await documents.showPlain('Import', `${gaps.join('\n')}\n`);
}

/** Transcripts run to hundreds of megabytes, and parsing them here would freeze every other extension. */
async function inThread<T>({ runtimeFolder }: Context, work: (thread: Worker) => Promise<T>): Promise<T> {
  const thread = new Worker(join(runtimeFolder, '..', 'importThread.cjs'), { workerData: runtimeFolder, execArgv: [] });
  try {
    return await work(thread);
  } finally {
    await thread.terminate();
  }
}

/** Rejects when the thread fails. */
async function ask(
  thread: Worker,
  request: ImportRequest,
  onProgress?: (report: HistoryReport) => void,
): Promise<ImportReply> {
  thread.postMessage(request);
  for await (const [reply] of on(thread, 'message', { close: ['exit'] }) as AsyncIterable<[ImportReply]>) {
    if (reply.done) return reply;
    onProgress?.(reply.report);
  }
  throw new Error('The import ended early.');
}
