// What the launcher and its Node fallback agree on.
import { HARNESSES } from '../connectors/registry';

/** The only variables that leave the harness: our own switches, and those that tell who the real caller is. */
export const FORWARDED_VARIABLES = [
  ...new Set([
    'HARNESS_HUB_DISABLE',
    'HARNESS_HUB_PROBE',
    'TMPDIR',
    ...HARNESSES.flatMap(({ variables }) => variables ?? []),
  ]),
];

/** How long a harness may take to send the payload, and the hub to answer unless it says "wait". */
export const PATIENCE_SECONDS = 2;

/** The Node client's first argument when the pipe hands it a ready request on stdin, by why the pipe gave up. */
export const HANDED_OVER = { retry: '--retry', spool: '--spool' } as const;
