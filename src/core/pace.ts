import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 2;

/** Awaited between pieces of long work. It gives hooks their turn whenever a slice of time is used up. */
export type Pace = () => Promise<void> | undefined;

export function startPace(): Pace {
  let since = performance.now();
  const pause = async (): Promise<void> => {
    await nextTurn();
    since = performance.now();
  };
  return () => (performance.now() - since > SLICE_MS ? pause() : undefined);
}
