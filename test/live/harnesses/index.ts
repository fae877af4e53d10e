import { claudeCode } from './claude-code';
import { codex } from './codex';

export const drivers = [claudeCode, codex];
