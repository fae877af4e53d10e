import * as vscode from 'vscode';
import type { Message } from '../../core/messages';
import { BEGIN } from '../../memory/experience/markers';
import type { Context } from '../context';
import { Claims } from '../notices/claims';
import { awaitTurn } from '../notices/turn';
import { glimpse, literal } from '../ui/literal';
import { showFailure } from '../ui/messages';
import type { Agents } from './agents';
import { inThisWindow } from './inThisWindow';
import { isUnread } from './messageText';

/** An older message waits in the view. Claims are kept for longer, so that none is announced twice. */
const NEWS_FOR_MS = 60_000;
const QUOTED = 160;

/** Tells one window of new messages to the user. Those that arrive together share a notification. */
export function announceMessages({ paths }: Context, agents: Agents): vscode.Disposable {
  const claims = new Claims(paths, 'announced-messages');
  let seen = new Set<string>();
  const contendFor = async (fresh: readonly Message[]): Promise<void> => {
    const isHere = inThisWindow();
    await awaitTurn({ hasProject: fresh.some(({ from }) => isHere(from)), hasFocus: vscode.window.state.focused });
    claims.keepOnly([], Date.now() - 2 * NEWS_FOR_MS);
    await tellOf(fresh.filter(({ id }) => claims.claim({ subject: id, details: '' })));
  };
  return agents.onDidChange(() => {
    const fresh = agents.messages
      .filter(isShownNowhereElse)
      .filter(
        (message) => isUnread(message) && !seen.has(message.id) && Date.now() - Date.parse(message.time) < NEWS_FOR_MS,
      );
    seen = new Set(agents.messages.map(({ id }) => id));
    if (fresh.length > 0) contendFor(fresh).catch((error) => showFailure(error, 'A message came for you'));
  });
}

/** A polished draft opens as a diff, with a question of its own. */
function isShownNowhereElse({ kind, text }: Message): boolean {
  return kind !== 'result' || !text.includes(BEGIN);
}

async function tellOf(messages: readonly Message[]): Promise<void> {
  const latest = messages.at(-1);
  if (!latest) return;
  const more = messages.length > 1 ? ` (and ${messages.length - 1} more)` : '';
  const verb = { note: 'says', request: 'asks', answer: 'answers', result: 'has ended', refusal: 'was not reached' }[
    latest.kind
  ];
  const open = { title: 'Open', command: 'harnessHub.showMessage' };
  const choices = latest.kind === 'result' ? [open] : [{ title: 'Reply', command: 'harnessHub.reply' }, open];
  const text = literal(`${latest.from.name} ${verb}: “${glimpse(latest.text, QUOTED)}”${more}`);
  const choice = await vscode.window.showInformationMessage(text, ...choices);
  if (choice) await vscode.commands.executeCommand(choice.command, latest.id);
}
