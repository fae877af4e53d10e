// What the tools have in common.
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Caller } from '../hookServer/api';

export type CallerOf = (tool: string, input: Record<string, unknown>, meta?: Record<string, unknown>) => Caller;

/** With no structured part, since some harnesses would show their model that in place of the text. */
export function said(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}
