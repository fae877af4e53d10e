import type { Harness } from './harness';
import { claudeCode } from './harnesses/claude-code';
import { codex } from './harnesses/codex';

export const HARNESSES: readonly Harness[] = [claudeCode, codex];

export function findHarness(id: string): Harness | undefined {
  return HARNESSES.find((harness) => harness.id === id);
}
