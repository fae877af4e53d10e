import { isAbsolute } from 'node:path';
import { parse as parseDamagedJson } from 'jsonc-parser';
import { objectOf, type Payload } from '../connectors/dialect';
import { findHarness } from '../connectors/registry';
import type { HubEvent, Outcome } from '../core/events';
import type { Environment } from '../core/machine';
import type { Header, Request } from './wire';

/** One firing of a hook, translated out of its harness's dialect. */
export interface Hook {
  readonly harness: string;
  /** Undefined when the firing means nothing to us. */
  readonly event?: HubEvent;
  /** The few variables that the launcher forwards. */
  readonly env: Environment;
  /** What to print, with whatever the harness cannot do at this point left out. */
  reply(outcome: Outcome): string;
}

const MAX_ID_LENGTH = 200;

export function readHook({ header, body }: Request): Hook {
  const harness = findHarness(header.harness ?? '');
  const points = harness?.dialect.points ?? {};
  const point = Object.hasOwn(points, header.event ?? '') ? points[header.event ?? ''] : undefined;
  if (!harness || !point) throw new Error(`There is no hook ${header.event} for the harness ${header.harness}.`);

  const env = forwardedVariables(header);
  const payload = parsePayload(body, header.cut === '1');
  const { session, subagent, cwd: claimedCwd } = harness.dialect.origin(payload, env);
  const cwd = claimedCwd || header.cwd || '';
  const happening = session && isAbsolute(cwd) && !cwd.includes('\0') ? point.read(payload) : undefined;
  return {
    harness: harness.id,
    env,
    event: happening && {
      id: header.id ?? '',
      harness: harness.id,
      session: session.slice(0, MAX_ID_LENGTH),
      subagent: subagent?.slice(0, MAX_ID_LENGTH),
      cwd,
      time: Date.now(),
      can: point.can,
      ...happening,
    },
    reply: (outcome) => {
      const possible = Object.fromEntries(point.can.map((ability) => [ability, outcome[ability]]));
      return JSON.stringify(point.reply(possible, payload)) ?? '';
    },
  };
}

function forwardedVariables(header: Header): Environment {
  const variables = Object.entries(header).filter(([name]) => name.startsWith('env.'));
  return Object.fromEntries(variables.map(([name, value]) => [name.slice('env.'.length), value]));
}

/** Of a payload that the launcher cut at its limit, the fields before the cut are still worth having. */
function parsePayload(body: Buffer, wasCut: boolean): Payload {
  // A PowerShell pipeline can put more than one byte order mark in front.
  const text = body.toString().replace(/^\ufeff+/, '');
  try {
    return objectOf(wasCut ? parseDamagedJson(text) : JSON.parse(text));
  } catch {
    return {};
  }
}
