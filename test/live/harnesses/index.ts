import { claudeCode } from './claude-code';
import { cline } from './cline';
import { codebuddy } from './codebuddy';
import { codex } from './codex';
import { continueDev } from './continue';
import { copilot } from './copilot';
import { gemini } from './gemini';
import { kilo } from './kilo';
import { openclaw } from './openclaw';
import { opencode } from './opencode';
import { pi } from './pi';
import { qwen } from './qwen';

export const drivers = [
  claudeCode,
  codex,
  copilot,
  codebuddy,
  gemini,
  qwen,
  continueDev,
  pi,
  cline,
  opencode,
  kilo,
  openclaw,
];
