import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { hasCode } from '../../core/errors';
import type { Machine } from '../../core/machine';
import { IN_OWN_GROUP, type Offspring, offspringOf } from '../../core/processes/offspring';
import { usersEnvironment } from '../../core/processes/usersEnvironment';
import { sanitize } from '../../core/text/sanitize';
import { forSdk, type Message } from '../messages';
import { LineTransport } from './lineTransport';
import type { Upstream, UpstreamEvents } from './upstream';

export type CommandLine = readonly [program: string, ...args: string[]];

const GRACE_MS = 800;
const KEPT_STDERR = 4000;
const QUOTED = 600;

/** A server that the gateway runs, with the gateway's own environment and folder. */
export class CommandUpstream implements Upstream {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: LineTransport;
  private readonly ended: Promise<unknown>;
  private readonly offspring?: Offspring;
  private lastWords = '';

  constructor(machine: Machine, [program, ...args]: CommandLine, events: UpstreamEvents) {
    // Our launcher sets this to run on the editor's executable, and it would break a server that is an Electron app.
    const env = process.versions.electron ? { ...machine.env, ELECTRON_RUN_AS_NODE: undefined } : machine.env;
    const child = spawn(program, args, {
      env: usersEnvironment(env),
      ...IN_OWN_GROUP,
    }) as ChildProcessWithoutNullStreams;
    this.child = child;
    this.offspring = offspringOf(child);

    this.lines = new LineTransport(child.stdout, child.stdin);
    this.lines.onmessage = (message) => events.onMessage(message);
    this.lines.onunreadable = (line) => events.onTrouble(`printed a line that is not JSON: ${sanitize(line, QUOTED)}`);
    this.lines.onerror = ({ message }) => events.onEnd(message);
    void this.lines.start();
    // A write fails when the server has ended, which is reported with its cause.
    child.stdin.on('error', () => {});
    this.lines.onend = () => void pause().then(() => this.isRunning && events.onEnd('closed its output'));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      process.stderr.write(text);
      this.lastWords = (this.lastWords + text).slice(-KEPT_STDERR);
    });
    this.ended = this.causeOfEnd(program).then((cause) => events.onEnd(cause));
  }

  send(message: Message): Promise<void> {
    return this.lines.send(forSdk(message));
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    await Promise.race([this.ended, pause()]);
    if (this.isRunning) this.offspring?.askToEnd?.();
    await Promise.race([this.ended, pause()]);
    await this.offspring?.kill();
    await this.ended;
  }

  private get isRunning(): boolean {
    return this.child.pid !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  private async causeOfEnd(program: string): Promise<string> {
    const { child } = this;
    const drained = new Promise((done) => child.once('close', done));
    const cause = await new Promise<string>((done) => {
      child.on('error', (error) =>
        done(`could not be started: ${hasCode(error, 'ENOENT') ? `${program} was not found` : error.message}`),
      );
      child.once('exit', (code, signal) => done(signal ? `was ended by ${signal}` : `exited with code ${code}`));
    });
    await this.offspring?.kill();
    // A daemon that left the group may still hold the pipes.
    await Promise.race([drained, pause()]);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    const lastWords = sanitize(this.lastWords, QUOTED);
    return lastWords ? `${cause}. It last wrote: ${lastWords}` : cause;
  }
}

function pause(): Promise<void> {
  return delay(GRACE_MS, undefined, { ref: false });
}
