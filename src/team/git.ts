import { spawn } from 'node:child_process';
import { devNull, tmpdir } from 'node:os';
import { HubClosing } from '../core/errors';
import type { Environment } from '../core/machine';
import { IN_OWN_GROUP, offspringOf } from '../core/processes/offspring';
import { redact } from '../core/text/redact';
import { clip, oneLine } from '../core/text/text';
import { withoutCredentials } from './address';

/** On whose behalf git runs, and for how long. */
export interface GitAccess {
  readonly env: Environment;
  /** For each command. */
  readonly seconds: number;
  /** Whether the user has asked for this, and is waiting. */
  readonly isAttended?: boolean;
  readonly signal: AbortSignal;
}

interface GitOptions {
  readonly input?: Buffer | string;
  readonly mostBytes?: number;
  /** A signing key may ask for its passphrase. */
  readonly mayPrompt?: boolean;
  /** A silent exit with 1 means that there was nothing to list. */
  readonly mayFindNothing?: boolean;
}

export class GitTimeout extends Error {}
export class TooMuchOutput extends Error {}

const MOST_BYTES = 64 << 20;
const LONGEST_COMPLAINT = 600;

/** Nothing is collected, so that every accepted version stays readable after a forced push. */
const CONFIG = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'core.quotePath=false',
  'credential.interactive=false',
  'protocol.ext.allow=never',
  'gc.auto=0',
  'maintenance.auto=false',
  'log.showSignature=false',
  'log.follow=false',
  'i18n.logOutputEncoding=UTF-8',
  'push.gpgSign=false',
  'clone.defaultRemoteName=origin',
  'init.defaultBranch=main',
].flatMap((setting) => ['-c', setting]);

/** An empty GIT_ASKPASS also overrides `core.askPass`. */
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

const LEADS_TO_PROMPT = /^(?:SSH_ASKPASS|(?:WAYLAND_)?DISPLAY|GPG_TTY)$/;

/** These would trace credentials, or lead into the repository that the requester is in. */
const WITHHELD =
  /^GIT_(?:TRACE.*|CURL_VERBOSE|DIR|CONFIG|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|.*OBJECT_DIRECTOR.*|.*_PATHSPECS)$/;

/** Runs the user's git in a session of its own, where there is no terminal to prompt on. Resolves to its output. */
export function runGit(args: readonly string[], access: GitAccess, options: GitOptions = {}): Promise<Buffer> {
  const { seconds, signal } = access;
  const { input = '', mostBytes = MOST_BYTES, mayPrompt = false, mayFindNothing = false } = options;
  return new Promise((done, fail) => {
    if (signal.aborted) throw new HubClosing();
    const child = spawn('git', [...CONFIG, ...args], {
      env: environmentOf(access.env, mayPrompt),
      cwd: access.env.HOME ?? tmpdir(),
      ...IN_OWN_GROUP,
    });
    const offspring = offspringOf(child);
    const chunks: Buffer[] = [];
    let bytes = 0;
    let complaint = '';
    let hasGivenUp = false;
    const settle = (error?: Error): void => {
      clearTimeout(deadline);
      signal.removeEventListener('abort', onAbort);
      if (error) fail(error);
      else done(Buffer.concat(chunks));
    };
    const giveUp = (error: Error): void => {
      hasGivenUp = true;
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      void offspring?.kill();
      settle(error);
    };
    const onAbort = (): void => giveUp(new HubClosing());
    const deadline = setTimeout(
      () => giveUp(new GitTimeout(`Git got no answer in ${seconds} seconds.`)),
      seconds * 1000,
    );
    signal.addEventListener('abort', onAbort);

    child.stdout.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > mostBytes) giveUp(new TooMuchOutput('It holds too many files.'));
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      if (complaint.length < 10 * LONGEST_COMPLAINT) complaint += text;
    });
    // Git may end without reading its input.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', ({ message }) => settle(new Error(`Git could not be started: ${message}.`)));
    child.on('close', (code) => {
      if (hasGivenUp) return;
      // A daemon that caches credentials is meant to stay.
      offspring?.release?.();
      const cause = clip(oneLine(redact(withoutCredentials(complaint))), LONGEST_COMPLAINT);
      const hasWorked = code === 0 || (mayFindNothing && code === 1 && !cause);
      settle(hasWorked ? undefined : new Error(`Git failed: ${cause || `it exited with ${code}`}`));
    });
  });
}

function environmentOf(env: Environment, mayPrompt: boolean): Environment {
  const kept = Object.entries(env).filter(
    ([name]) => !WITHHELD.test(name) && (mayPrompt || !LEADS_TO_PROMPT.test(name)),
  );
  return { ...Object.fromEntries(kept), ...(!mayPrompt && NO_PROMPTS) };
}
