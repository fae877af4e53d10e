import type { Environment } from '../../core/machine';
import type { Dialect, HookPoint, Payload } from '../dialect';
import type { Harness } from '../harness';
import { findHarness, HARNESSES } from '../registry';

/** The harness that really ran a hook, which need not be the one in whose config the hook stands. */
export interface RealCaller {
  readonly harness: Harness;
  readonly dialect: Dialect;
  /** Undefined for a borrowed event that means nothing in the caller. */
  readonly point: HookPoint | undefined;
  readonly isBorrowed: boolean;
}

/** `label` and `event` are the hook's own arguments. Throws if no harness has such a hook. */
export function realCaller(label: string, event: string, payload: Payload, env: Environment): RealCaller {
  const owner = findHarness(label);
  if (!owner?.dialect || !pointOf(owner.dialect, event)) throw new Error(`There is no hook ${event} for ${label}.`);

  const candidates = owner.isCaller?.(payload, env) ? [] : HARNESSES;
  for (const harness of candidates) {
    const borrowing = harness.borrows?.find(({ from }) => from === label);
    const dialect = borrowing?.dialect ?? harness.dialect;
    if (borrowing && dialect && harness.isCaller?.(payload, env)) {
      return { harness, dialect, point: pointOf(dialect, event), isBorrowed: !borrowing.asItsOwn };
    }
  }
  return { harness: owner, dialect: owner.dialect, point: pointOf(owner.dialect, event), isBorrowed: false };
}

function pointOf({ points }: Dialect, event: string): HookPoint | undefined {
  return Object.hasOwn(points, event) ? points[event] : undefined;
}
