// What the launcher, its Node fallback and the plugins agree on.
import { randomUUID } from 'node:crypto';
import { HARNESSES } from '../connectors/registry';
import { VERSION } from '../core/product';
import { AUTOPULL_SWITCHES, GIT_VARIABLES } from '../core/team';
import { MAX_BODY_BYTES, type Request } from '../hookServer/socket/wire';

/** The only variables that leave the harness: our own switches, those that git needs, and those that tell the real caller. */
export const FORWARDED_VARIABLES = [
  ...new Set([
    'HARNESS_HUB_DISABLE',
    'HARNESS_HUB_PROBE',
    'HARNESS_HUB_PUSH_WAIT',
    'HARNESS_HUB_WORKER',
    'TMPDIR',
    ...Object.values(AUTOPULL_SWITCHES),
    ...GIT_VARIABLES,
    ...HARNESSES.flatMap(({ variables }) => variables ?? []),
  ]),
];

/** How long a harness may take to send the payload, and the hub to answer unless it says "wait". */
export const PATIENCE_SECONDS = 2;

/** The Node client's first argument when the pipe hands it a ready request on stdin, by why the pipe gave up. */
export const HANDED_OVER = { retry: '--retry', spool: '--spool', unheard: '--unheard' } as const;

interface Firing {
  readonly harness: string | undefined;
  readonly event: string | undefined;
  readonly flags: readonly string[];
  /** The harness's process. */
  readonly parent: number;
  /** Stands in where the payload names no folder. A plugin gives none, since its process may serve many projects. */
  readonly cwd?: string;
  readonly id?: string;
}

/** The request that the pipe would have made. */
export function hookRequest({ flags, parent, id, ...rest }: Firing, payload: Buffer): Request {
  const header = {
    id: id ?? randomUUID(),
    version: VERSION,
    ...rest,
    flags: flags.join(' '),
    parent: `${parent}`,
    sent: `${Date.now() / 1000}`,
    ...Object.fromEntries(FORWARDED_VARIABLES.map((name) => [`env.${name}`, process.env[name]])),
  };
  return { header, body: payload.subarray(0, MAX_BODY_BYTES) };
}
