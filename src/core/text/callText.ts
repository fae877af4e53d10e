import type { ToolCall } from '../events';

/** What a call works on, for a reader: its command, or its subject and paths. */
export function textOfCall(call: ToolCall): string {
  if (call.kind === 'shell') return call.command;
  return [subjectOf(call), ...('paths' in call ? call.paths : [])].filter(Boolean).join(' ');
}

/** What a call is about, apart from a command or paths. */
export function subjectOf(call: ToolCall): string {
  if (call.kind === 'search') return call.pattern;
  if (call.kind === 'web') return call.target;
  if (call.kind !== 'mcp' && call.kind !== 'other') return '';
  // With their names, by which the redactor knows a secret.
  const texts = Object.entries(call.input).filter(([, value]) => typeof value === 'string');
  return texts.map(([name, value]) => `${name}: "${value}"`).join(' ');
}
