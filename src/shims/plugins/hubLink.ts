import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { TIMEOUT_SECONDS } from '../../connectors/dialect';
import { launcherCall, launcherFile, type ProgramLaunch, serverLaunch } from '../../connectors/launchers/launch';
import { findHarness } from '../../connectors/registry';
import { messageOf } from '../../core/errors';
import type { Outcome } from '../../core/events';
import { openLog } from '../../core/log';
import type { Machine } from '../../core/machine';
import type { WakeClaim } from '../../core/messages';
import { hubPaths } from '../../core/paths';
import { PROJECT_FLAG } from '../../core/product';
import { followWakeClaims, type Waker } from '../../hookServer/errands/wakeClaims';
import { exchange } from '../../hookServer/socket/exchange';
import { encodeRequest, type Request } from '../../hookServer/socket/wire';
import { HANDED_OVER, hookRequest, PATIENCE_SECONDS } from '../hookHeader';

/** Left for the answer to get back to the harness before its own limit. */
const MARGIN_MS = 500;

const NO_VERDICT = "Harness Hub's guard could not check this call in time, so it was not run. Try it again.";

/** Every plugin's one way to the hub: the launcher's job, done inside the harness's process. It never throws. */
export class HubLink {
  constructor(
    private readonly machine: Machine,
    private readonly harness: string,
    private readonly flags: readonly string[],
  ) {}

  /** How to start the MCP server. Only the user's own copy of a plugin adds it. */
  get server(): ProgramLaunch | undefined {
    return this.flags.includes(PROJECT_FLAG) ? undefined : serverLaunch(this.machine, this.harness);
  }

  /** Firings that share an `id` count as one. Large fields go last in the payload, since it may be cut. */
  async send(event: string, payload: object, id?: string): Promise<Outcome> {
    const answer = this.guarded(async () => JSON.parse((await this.deliver(event, payload, id)) || '{}'));
    return (await answer()) ?? {};
  }

  /** For a stop that the plugin holds by a call of its own. If `hold` fails, the mail in its text is queued again. */
  async sendStop(event: string, payload: object, hold: (text: string) => Promise<boolean>): Promise<void> {
    const id = randomUUID();
    const { hold: text } = await this.send(event, payload, id);
    if (!text || (await this.guarded(hold)(text))) return;
    const deadline = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
    await this.guarded(() => this.handOver(this.requestOf(event, payload, id), HANDED_OVER.unheard, deadline))();
  }

  /**
   * Calls `wake` with the mail that may wake one of these sessions, until the returned function is called. `wake` says
   * whether the session now has that mail.
   */
  listen(sessions: readonly string[], wake: (claim: WakeClaim) => boolean | Promise<boolean>): () => void {
    const stopping = new AbortController();
    const onClaim: Waker = async (claim, settle) => settle((await this.guarded(wake)(claim)) ?? false);
    void this.guarded(followWakeClaims)(this.machine, { harness: this.harness, sessions }, onClaim, stopping.signal);
    return () => stopping.abort();
  }

  /** The hub's bare answer, for `doctor`. */
  probe(): Promise<string | undefined> {
    return this.guarded(() => this.deliver('probe', {}))();
  }

  /** A handler that throws would lose the user's prompt or block a tool, so it logs and returns nothing instead. */
  guarded<A extends unknown[], R>(handler: (...args: A) => R): (...args: A) => Promise<Awaited<R> | undefined> {
    return async (...args): Promise<Awaited<R> | undefined> => {
      try {
        return await handler(...args);
      } catch (error) {
        openLog(hubPaths(this.machine), `${this.harness} plugin`)(messageOf(error));
        return undefined;
      }
    };
  }

  private async deliver(event: string, payload: object, id?: string): Promise<string> {
    const request = this.requestOf(event, payload, id);
    const point = findHarness(this.harness)?.dialect?.points[event];
    const isGuarded = point?.can.includes('deny');
    const allowedMs = (point?.timeoutSeconds ?? TIMEOUT_SECONDS.quick) * 1000 - MARGIN_MS;
    // Where time is short, half of it is kept for the Node client's own verdict, and none goes on starting a hub.
    const isHurried = isGuarded && allowedMs / 2 < PATIENCE_SECONDS * 1000;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), allowedMs);
    try {
      const answer = await exchange(
        this.machine,
        request,
        isHurried ? allowedMs / 2 : PATIENCE_SECONDS * 1000,
        deadline.signal,
      );
      if (answer.kind === 'ok') return answer.text;
      const isStuck = deadline.signal.aborted || answer.kind === 'silent' || answer.kind === 'error';
      const reply = await this.handOver(
        request,
        isStuck || isHurried ? HANDED_OVER.spool : HANDED_OVER.retry,
        deadline.signal,
      );
      const isUnjudged = isGuarded && deadline.signal.aborted && existsSync(launcherFile(this.machine, 'hook'));
      return isUnjudged ? JSON.stringify({ deny: NO_VERDICT }) : reply;
    } finally {
      clearTimeout(timer);
    }
  }

  private requestOf(event: string, payload: object, id: string | undefined): Request {
    const { harness, flags } = this;
    return hookRequest({ harness, event, flags, id, parent: process.pid }, Buffer.from(jsonOf(payload)));
  }

  /** The Node client starts a hub or spools the event. Past the deadline it carries on, and finds that nobody listens. */
  private handOver(request: Request, mode: string, deadline: AbortSignal): Promise<string> {
    const { command, args } = launcherCall(this.machine, 'hook', [mode]);
    const client = spawn(command, args, { stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
    return new Promise((resolve, reject) => {
      client.on('error', reject);
      client.stdin.on('error', reject).end(encodeRequest(request));
      text(client.stdout).then(resolve, reject);
      const giveUp = (): void => {
        resolve('');
        client.stdout.destroy();
      };
      deadline.addEventListener('abort', giveUp);
      if (deadline.aborted) giveUp();
    });
  }
}

/** A payload that is too deep to write goes as a cut one, with only its texts, so that the guard asks about it. */
function jsonOf(payload: object): string {
  try {
    return JSON.stringify(payload);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const texts = Object.entries(payload).filter(([, value]) => typeof value === 'string');
    return JSON.stringify(Object.fromEntries(texts)).replace(/\}$/, ',');
  }
}
