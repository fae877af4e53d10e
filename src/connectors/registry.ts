import type { Harness } from './harness';
import { antigravity } from './harnesses/antigravity';
import { augment } from './harnesses/augment';
import { claudeCode } from './harnesses/claude-code';
import { claudeDesktop } from './harnesses/claude-desktop';
import { codex } from './harnesses/codex';
import { cursor } from './harnesses/cursor';
import { grok } from './harnesses/grok';
import { hermes } from './harnesses/hermes';
import { muse } from './harnesses/muse';
import { trae } from './harnesses/trae';
import { windsurf } from './harnesses/windsurf';

export const HARNESSES: readonly Harness[] = [
  claudeCode,
  codex,
  cursor,
  windsurf,
  antigravity,
  hermes,
  trae,
  grok,
  muse,
  augment,
  claudeDesktop,
];

export function findHarness(id: string): Harness | undefined {
  return HARNESSES.find((harness) => harness.id === id);
}
