import { claudeCode } from './claude-code';
import { codebuddy } from './codebuddy';
import { codex } from './codex';
import { continueDev } from './continue';
import { copilot } from './copilot';
import { gemini } from './gemini';
import { qwen } from './qwen';

export const drivers = [claudeCode, codex, copilot, codebuddy, gemini, qwen, continueDev];
