import * as vscode from 'vscode';
import type { Way } from '../../connectors/running/opening';
import { messageOf } from '../../core/errors';
import type { HandoffBrief } from '../../relay/handoff/handoff';
import type { Agents } from '../agents/agents';
import type { Context } from '../context';
import { harnessName } from '../ui/harnessNames';
import { showFailure, warn } from '../ui/messages';
import { exitCodeOf, runInTerminal } from '../ui/terminal';

/** Opens a harness with a prompt, and tells the hub that it did, or why it could not. */
export async function handOver({ wiring }: Context, agents: Agents, brief: HandoffBrief, way: Way): Promise<void> {
  const { handoff } = brief;
  const name = harnessName(handoff.to);
  const record = (outcome: { prompt: string } | { failure: string }): Promise<null> =>
    agents.call({ cwd: handoff.folder }, 'recordHandoff', { handoff, ...outcome });
  const end = async (failure: string | undefined): Promise<void> => {
    await wiring.call('releaseOpening', handoff.id);
    if (failure) await record({ failure });
  };
  try {
    // When a program fails, the editor quotes its arguments in a notification, where such links would be live.
    const prompt = brief.prompt.replace(/\]\((?=command:|file:)/gi, '] (');
    const opening = await wiring.call('prepareOpening', handoff, prompt, way);
    if (opening.kind === 'impossible') throw new Error(opening.reason);
    await record({ prompt: opening.prompt });
    if (opening.kind === 'link') return await openLink(opening.url, name);
    const { command, args, env, warnings } = opening;
    const terminal = runInTerminal({ name, program: command, args, folder: handoff.folder, env });
    if (warnings.length > 0) warn(warnings.join(' '));
    // Once a session has taken the work up, the hand-off has succeeded, however that session ends.
    let hasArrived = false;
    const arrivals = agents.onEvent((event) => {
      hasArrived ||= event.kind === 'handoff' && event.handoff === handoff.id && event.state === 'arrived';
    });
    exitCodeOf(terminal)
      .finally(() => arrivals.dispose())
      .then((code) => end(code && !hasArrived ? `${name} exited with ${code}.` : undefined))
      .catch((error) => showFailure(error, `The end of ${name} was not recorded`));
  } catch (error) {
    await end(messageOf(error));
    throw error;
  }
}

async function openLink(url: string, name: string): Promise<void> {
  // The editor takes a string as it is. A Uri would decode the prompt, which would then end at its first `&` or `#`.
  const isOpened = await vscode.env.openExternal(url as unknown as vscode.Uri);
  if (!isOpened) throw new Error(`The link to ${name} was not opened.`);
}
