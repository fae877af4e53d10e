import type { Harness } from './harness';
import { antigravity } from './harnesses/antigravity';
import { augment } from './harnesses/augment';
import { claudeCode } from './harnesses/claude-code';
import { claudeDesktop } from './harnesses/claude-desktop';
import { cline } from './harnesses/cline';
import { codebuddy } from './harnesses/codebuddy';
import { codex } from './harnesses/codex';
import { continueDev } from './harnesses/continue';
import { copilot } from './harnesses/copilot';
import { cursor } from './harnesses/cursor';
import { gemini } from './harnesses/gemini';
import { grok } from './harnesses/grok';
import { hermes } from './harnesses/hermes';
import { kilo } from './harnesses/kilo';
import { muse } from './harnesses/muse';
import { openclaw } from './harnesses/openclaw';
import { opencode } from './harnesses/opencode';
import { pi } from './harnesses/pi';
import { qwen } from './harnesses/qwen';
import { trae } from './harnesses/trae';
import { vscode } from './harnesses/vscode';
import { windsurf } from './harnesses/windsurf';

export const HARNESSES: readonly Harness[] = [
  claudeCode,
  codex,
  copilot,
  codebuddy,
  gemini,
  qwen,
  continueDev,
  cline,
  opencode,
  kilo,
  pi,
  openclaw,
  cursor,
  windsurf,
  antigravity,
  hermes,
  trae,
  grok,
  muse,
  augment,
  claudeDesktop,
  // Last, since its payloads have the least to know them by.
  vscode,
];

export function harnessWithId(id: string, among = HARNESSES): Harness {
  const harness = among.find((each) => each.id === id);
  if (!harness) throw new Error(`There is no harness "${id}".`);
  return harness;
}

export function findHarness(id: string): Harness | undefined {
  return HARNESSES.find((harness) => harness.id === id);
}
