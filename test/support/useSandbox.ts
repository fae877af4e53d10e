import { onTestFinished } from 'vitest';
import { Sandbox } from './sandbox';

/** A sandbox that is removed, with its hub stopped, when the current test ends. */
export function useSandbox(options?) {
  const sandbox = new Sandbox(options);
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}
