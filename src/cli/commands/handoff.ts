import { isatty } from 'node:tty';
import { withoutSessionMarks } from '../../connectors/running/headlessLaunch';
import { openingOf } from '../../connectors/running/opening';
import { messageOf } from '../../core/errors';
import { thisMachine } from '../../core/machine';
import { thisCaller, thisHub } from '../thisHub';
import { endAs, runInForeground } from './run';

export async function handoff(from: string, to: string, options: { print?: boolean; json?: boolean }): Promise<void> {
  const [hub, caller] = [thisHub(), thisCaller()];
  const brief = await hub.call('handoffBrief', { caller, from, to });
  const record = (outcome: { prompt: string } | { failure: string }): Promise<null> =>
    hub.call('recordHandoff', { caller, handoff: brief.handoff, ...outcome });

  if (options.print || options.json || !isatty(0) || !isatty(1)) {
    await record({ prompt: brief.prompt });
    console.log(options.json ? JSON.stringify(brief) : brief.prompt);
    return;
  }
  const { folder } = brief.handoff;
  const opening = openingOf({ ...thisMachine(), env: withoutSessionMarks(process.env) }, to, folder, brief.prompt);
  try {
    if (opening.kind === 'impossible') throw new Error(`${opening.reason} To paste the brief yourself, add --print.`);
    await record({ prompt: opening.prompt });
    if (opening.kind === 'link') {
      console.log(`Open ${folder} in the editor, and then this link:\n${opening.url}`);
      return;
    }
    const [code, signal] = await runInForeground({ ...opening, env: { ...opening.env, PWD: folder } }, folder);
    if (code) await record({ failure: `It exited with ${code}.` });
    endAs([code, signal]);
  } catch (error) {
    await record({ failure: messageOf(error) });
    throw error;
  } finally {
    if (opening.kind === 'terminal') opening.dispose();
  }
}
