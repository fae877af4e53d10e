import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { MemoryRecord } from '../core/records';
import { clip, oneLine } from '../core/text';
import type { Caller } from '../hookServer/api';
import type { HubClient } from '../hookServer/client';
import { RECALL_NOTICE, recallBlock } from '../memory/recallBlock';
import { labelOf } from '../memory/recordLabel';

type CallerOf = (tool: string, input: Record<string, unknown>, meta?: Record<string, unknown>) => Caller;

const EXCERPT_LENGTH = 500;
const project = z.string().optional().describe('Absolute path of the project. Only needed when an error asks for it.');
const ids = z.array(z.string()).min(1).max(50);

export function addMemoryTools(server: McpServer, hub: HubClient, callerOf: CallerOf): void {
  server.registerTool(
    'memory_search',
    {
      description:
        "Search this project's notes and the past sessions of every assistant. Plain words, best match first.",
      inputSchema: { query: z.string(), limit: z.int().min(1).max(50).optional().describe('Default 10.'), project },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async (input, { _meta }) => {
      const caller = callerOf('memory_search', input, _meta);
      const records = await hub.call('search', { caller, query: input.query, limit: input.limit ?? 10 });
      const excerpts = records.map((record) => ({ ...record, text: clip(record.text, EXCERPT_LENGTH) }));
      return recalled(excerpts, oneLine);
    },
  );

  server.registerTool(
    'memory_get',
    {
      description: 'Read records in full, by their ids.',
      inputSchema: { ids, project },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async (input, { _meta }) =>
      recalled(await hub.call('get', { caller: callerOf('memory_get', input, _meta), ids: input.ids }), (text) => text),
  );

  server.registerTool(
    'memory_store',
    {
      description: 'Save a note for all later sessions: one decision, convention or hard-won fact, with its reason.',
      inputSchema: { text: z.string(), project },
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    async (input, { _meta }) => {
      const { id } = await hub.call('remember', { caller: callerOf('memory_store', input, _meta), text: input.text });
      return { content: [{ type: 'text', text: `Stored as ${id}.` }], structuredContent: { id } };
    },
  );

  server.registerTool(
    'memory_forget',
    {
      description: 'Delete records for good, by their ids. Only when the user asks.',
      inputSchema: { ids, project },
      annotations: { destructiveHint: true, openWorldHint: false },
    },
    async (input, { _meta }) => {
      const result = await hub.call('forget', { caller: callerOf('memory_forget', input, _meta), ids: input.ids });
      const missing = result.unknown.length > 0 ? ` Not found in this project: ${result.unknown.join(', ')}.` : '';
      const text = `Forgot ${result.forgotten.length}.${missing}`;
      return { content: [{ type: 'text', text }], structuredContent: result, isError: result.unknown.length > 0 };
    },
  );
}

function recalled(results: MemoryRecord[], layOut: (text: string) => string): CallToolResult {
  const lines = results.map((record) => `- ${labelOf(record)}: ${layOut(record.text)}`);
  const text = results.length > 0 ? recallBlock(lines) : 'Nothing found.';
  // Claude Code and Codex show their model the structured part only, so it carries the notice too.
  return { content: [{ type: 'text', text }], structuredContent: { notice: RECALL_NOTICE, results } };
}
