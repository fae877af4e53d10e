import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { PRIVATE_FILE } from '../../core/files/privateFiles';
import type { Question } from '../../core/findings';
import type { Agents } from '../agents/agents';
import { inThisWindow } from '../agents/inThisWindow';
import type { Context } from '../context';
import { Claims } from '../notices/claims';
import { awaitTurn } from '../notices/turn';
import { choicesFor, toastText } from './guardText';
import { ToastQueue } from './toastQueue';

/** Longer than any question waits. */
const KEEP_CLAIMS_MS = 10 * 60_000;

/** Puts each question to the user in one window. */
export class QuestionToasts {
  private readonly queue = new ToastQueue({ question: ask, overflow: () => void tellOfMore() });
  private readonly claims: Claims;
  /** Names the extension host of the window that had the focus last. */
  private readonly lastFocused: string;
  private readonly listeners: vscode.Disposable;
  private waiting = new Set<string>();

  constructor(
    { paths }: Context,
    private readonly agents: Agents,
  ) {
    this.claims = new Claims(paths, 'questions');
    this.lastFocused = join(paths.state, 'last-focused-window');
    this.listeners = vscode.Disposable.from(
      agents.onDidChange(() => this.review()),
      vscode.window.onDidChangeWindowState(() => this.noteFocus()),
    );
    this.noteFocus();
  }

  dispose(): void {
    this.listeners.dispose();
    this.waiting.clear();
    this.queue.keepOnly(this.waiting);
  }

  private review(): void {
    const { questions } = this.agents;
    const fresh = questions.filter(({ id }) => !this.waiting.has(id));
    this.waiting = new Set(questions.map(({ id }) => id));
    this.queue.keepOnly(this.waiting);
    if (fresh.length > 0) void this.contendFor(fresh);
  }

  private async contendFor(questions: readonly Question[]): Promise<void> {
    const isHere = inThisWindow();
    const hasFocus =
      vscode.window.state.focused || (await readFile(this.lastFocused, 'utf8').catch(() => '')) === `${process.pid}`;
    for (const question of questions) {
      void awaitTurn({ hasProject: isHere(question), hasFocus }).then(
        () => this.waiting.has(question.id) && this.claim(question) && this.queue.add(question),
      );
    }
  }

  private claim({ id }: Question): boolean {
    this.claims.keepOnly([], Date.now() - KEEP_CLAIMS_MS);
    return this.claims.claim({ subject: id, details: '' });
  }

  private noteFocus(): void {
    // Without the file, another window asks a moment later.
    if (vscode.window.state.focused)
      writeFile(this.lastFocused, `${process.pid}`, { mode: PRIVATE_FILE }).catch(() => {});
  }
}

/** VS Code gives no way to take back a toast with buttons, so this one may outlive its question. */
async function ask(question: Question): Promise<void> {
  const choice = await vscode.window.showWarningMessage(toastText(question), ...choicesFor(question));
  if (choice) await vscode.commands.executeCommand(`harnessHub.${choice.command}`, question.id);
}

async function tellOfMore(): Promise<void> {
  if (await vscode.window.showWarningMessage('More calls wait for your answer.', 'Show All'))
    await vscode.commands.executeCommand('harnessHub.agents.focus');
}
