import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Environment } from '../../core/machine';
import { IN_OWN_GROUP, offspringOf } from '../../core/processes/offspring';
import { usersEnvironment } from '../../core/processes/usersEnvironment';
import { sanitize } from '../../core/text/sanitize';
import { printable } from '../../core/text/text';
import type { Family } from './family';
import { LONGEST_OUTPUT } from './worker';

export interface Command {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Environment;
  readonly input: string;
  readonly cwd: string;
}

export interface Run {
  readonly output: string;
  /** Why it did not end with exit 0, as a sentence. */
  readonly failure?: string;
}

const GRACE_MS = 2000;
/** Of each end of a stream. Far more than is shown, so that a secret is redacted before anything cuts it. */
const KEPT = 100_000;
const QUOTED_ERRORS = 1000;

/** Runs a harness until it ends or the signal comes. Either way, none of its processes is left. */
export async function runOnce(launch: Command, family: Family, signal: AbortSignal): Promise<Run> {
  const { command, args, env, input, cwd } = launch;
  const child = spawn(command, args, { env: usersEnvironment(env), cwd, ...IN_OWN_GROUP });
  const offspring = offspringOf(child);
  const [stdout, stderr] = [endsOf(child.stdout), endsOf(child.stderr)];
  // It may end without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const drained = new Promise((done) => child.once('close', done));
  const ended = new Promise<string | undefined>((done) => {
    child.on('error', ({ message }) => done(`It could not be started: ${message}.`));
    child.once('exit', (code, by) =>
      done(by ? `It was ended by ${by}.` : code ? `It exited with ${code}.` : undefined),
    );
  });

  await Promise.race([ended, new Promise((stop) => signal.addEventListener('abort', stop))]);
  if (signal.aborted) {
    family.gather();
    offspring?.askToEnd?.();
    await Promise.race([ended, pause()]);
  }
  await family.kill();
  await offspring?.kill();
  await Promise.race([drained, pause()]);
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();

  const failure = await ended;
  const [output, lastWords] = [stdout(LONGEST_OUTPUT), stderr(QUOTED_ERRORS)];
  const errors = lastWords && ` Its errors: ${lastWords}`;
  if (failure) return { output, failure: failure + errors };
  // CodeBuddy, for one, exits with 0 when it cannot reach its model.
  return { output: output || (errors && `It printed no answer.${errors}`) };
}

/** Collects both ends of a stream, and gives them as text that is safe to store and show. */
function endsOf(stream: Readable): (limit: number) => string {
  let text = '';
  stream.setEncoding('utf8').on('data', (more: string) => {
    text += more;
    if (text.length > 4 * KEPT) text = `${text.slice(0, KEPT)}\n${text.slice(-KEPT)}`;
  });
  return (limit) => sanitize(printable(stripVTControlCharacters(text)), limit);
}

function pause(): Promise<void> {
  return delay(GRACE_MS, undefined, { ref: false });
}
