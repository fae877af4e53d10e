import { isAbsolute, sep } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { type HookPoint, TIMEOUT_SECONDS } from '../../connectors/dialect';
import { realCaller } from '../../connectors/dialects/realCaller';
import type { Happening, HubEvent, Outcome, Unheard } from '../../core/events';
import type { Environment } from '../../core/machine';
import { PROJECT_FLAG } from '../../core/product';
import { LONGEST_PATH } from '../../core/project';
import type { Header, Request } from '../socket/wire';
import { checkedCall, type ReadPayload, readPayload } from './payload';

/** One firing of a hook, translated out of its harness's dialect. */
export interface Hook {
  /** The harness that ran it. */
  readonly harness: string;
  readonly source: HookSource;
  /** Mostly one. None when the firing means nothing to us. */
  readonly events: readonly HubEvent[];
  /** Reading it again shortly may give more. */
  readonly isEarly: boolean;
  /** The few variables that the launcher forwards. */
  readonly env: Environment;
  /** The process that ran it: the harness, or a shell of the harness's. */
  readonly parent: number;
  /** In milliseconds since the epoch. A second hub may have taken over since. */
  readonly began: number;
  /** When the reply must be on its way, in milliseconds since the epoch, to arrive before the harness gives up. */
  readonly deadline: number;
  /** What to print, with whatever the harness cannot do at this point left out. */
  reply(outcome: Outcome): string;
}

/** The config in which the hook stands. */
export interface HookSource {
  /** The harness that it was written for. */
  readonly label: string;
  readonly isProject: boolean;
  readonly isBorrowed: boolean;
}

const MAX_ID_LENGTH = 200;
const LONGEST_MARGIN_SECONDS = 30;

const UNKNOWN = 'unknown';
const UNKNOWN_CALL: Happening = { kind: 'before-tool', tool: { kind: 'other', name: UNKNOWN, input: {} } };

const SETTLING = { attempts: 40, pauseMs: 25 };

/** Reads a hook once the harness has written all that belongs to it, or has had a second to. */
export async function readSettledHook(request: Request): Promise<Hook> {
  for (let attempt = 1; ; attempt++) {
    const hook = readHook(request);
    if (!hook.isEarly || attempt === SETTLING.attempts) return hook;
    await pause(SETTLING.pauseMs);
  }
}

export function readHook({ header, body }: Request): Hook {
  const env = forwardedVariables(header);
  const { payload, flaw } = readPayload(body);
  const label = header.harness ?? '';
  const { harness, dialect, point, isBorrowed } = realCaller(label, header.event ?? '', payload, env);

  const { session, subagent, cwd: claimed } = dialect.origin(payload, env);
  const isPlaced = session !== '' && isFolder(claimed || header.cwd);
  const cwd = [claimed, header.cwd].find(isFolder) ?? sep;
  // Asked first, so that the file cannot arrive between the reading and the asking.
  const isEarly = isPlaced && Boolean(point?.isEarly?.(payload, env));
  const happenings = point ? happeningsAt(point, { payload, flaw }, env, isPlaced) : [];
  const ignored = [point?.ignoresAsk?.(payload) && 'ask', point?.ignoresText?.(payload) && 'inject'];
  const can = (point?.can ?? []).filter((ability) => !ignored.includes(ability));
  const began = Math.min(Number(header.sent) * 1000 || Infinity, Date.now());
  return {
    harness: harness.id,
    source: { label, isBorrowed, isProject: header.flags?.split(' ').includes(PROJECT_FLAG) ?? false },
    isEarly,
    env,
    parent: Number(header.parent),
    began,
    deadline: deadlineOf(began, point?.timeoutSeconds ?? TIMEOUT_SECONDS.quick),
    events: happenings.map((happening, index) => ({
      id: `${header.id}/${index}`,
      harness: harness.id,
      session: session.slice(0, MAX_ID_LENGTH) || UNKNOWN,
      subagent: subagent?.slice(0, MAX_ID_LENGTH),
      cwd,
      time: Date.now(),
      // The one reply answers the last of them.
      can: index === happenings.length - 1 ? can : [],
      textMayVanish: point?.textMayVanish,
      injectsAtStart: dialect.injectsAtStart,
      ...('tool' in happening ? { ...happening, tool: checkedCall(happening.tool, flaw) } : happening),
    })),
    reply: (outcome) => {
      const possible = Object.fromEntries(can.map((ability) => [ability, outcome[ability]]));
      return JSON.stringify(point?.reply(possible, payload, env)) ?? '';
    },
  };
}

/** What has no session or folder is dropped, except a call that the guard can stop, however little is left of it. */
function happeningsAt(
  point: HookPoint,
  { payload, flaw }: ReadPayload,
  env: Environment,
  isPlaced: boolean,
): Happening[] {
  const canStop = point.can.includes('deny');
  if (!isPlaced && !canStop) return [];
  const happenings = [point.read(payload, env) ?? (flaw && canStop ? UNKNOWN_CALL : [])].flat();
  return isPlaced || flaw ? happenings : happenings.filter((each) => 'tool' in each && each.tool.name);
}

function isFolder(path: string | undefined): path is string {
  return path !== undefined && isAbsolute(path) && path.length <= LONGEST_PATH && !path.includes('\0');
}

export function unheardOf({ id, kind, harness, session, subagent, cwd, time }: HubEvent, { env }: Hook): Unheard {
  return { id, hook: { kind, harness, session, subagent, cwd, time, disable: env.HARNESS_HUB_DISABLE } };
}

function deadlineOf(began: number, timeoutSeconds: number): number {
  return began + 1000 * (timeoutSeconds - Math.min(timeoutSeconds / 3, LONGEST_MARGIN_SECONDS));
}

function forwardedVariables(header: Header): Environment {
  const variables = Object.entries(header).filter(([name]) => name.startsWith('env.'));
  return Object.fromEntries(variables.map(([name, value]) => [name.slice('env.'.length), value]));
}
