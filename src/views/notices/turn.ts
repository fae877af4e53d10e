import { setTimeout as delay } from 'node:timers/promises';

/** Longer than windows differ in hearing of an event. */
const TURN_MS = 600;

/** Every window tries to claim a notice. One that has its project open tries first, and then one that has the focus. */
export function awaitTurn({ hasProject, hasFocus }: { hasProject: boolean; hasFocus: boolean }): Promise<void> {
  return delay(TURN_MS * ((hasProject ? 0 : 2) + (hasFocus ? 0 : 1)));
}
