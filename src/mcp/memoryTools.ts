import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { type MemoryRecord, RECORD_KINDS } from '../core/records';
import { RECALL_NOTICE, recallBlock } from '../core/text/recallBlock';
import { clip, oneLine } from '../core/text/text';
import type { HubClient } from '../hookServer/client';
import { labelOf } from '../memory/recordLabel';
import { summaryLines } from '../memory/sessionText';
import { type CallerOf, said } from './toolParts';

const EXCERPT_LENGTH = 500;
const TURNS = { perPage: 30, length: 2000 };
const project = z.string().optional().describe('Absolute path of the project. Only needed when an error asks for it.');
const ids = z.array(z.string()).min(1).max(50);

export function addMemoryTools(server: McpServer, hub: HubClient, callerOf: CallerOf): void {
  server.registerTool(
    'memory_search',
    {
      description: 'Search the notes and past sessions of every assistant in this project. Plain words, best first.',
      inputSchema: {
        query: z.string(),
        limit: z.number().min(1).max(50).optional().describe('Default 10.'),
        kind: z.enum(RECORD_KINDS).optional(),
        harness: z.string().optional(),
        since: z.string().optional().describe('A date, or words such as "last week".'),
        until: z.string().optional(),
        file: z.string().optional().describe('Only what touched or names this file.'),
        project,
      },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async (input, { _meta }) => {
      const { query, limit = 10, project: _, ...filters } = input;
      const caller = callerOf('memory_search', input, _meta);
      return recalled(
        await hub.call('search', { caller, query, limit: Math.floor(limit), filters, excerptLength: EXCERPT_LENGTH }),
        oneLine,
      );
    },
  );

  server.registerTool(
    'memory_get',
    {
      description: "Read records in full by their ids, or the summary or the turns of each one's session.",
      inputSchema: {
        ids,
        depth: z.enum(['record', 'summary', 'turns']).optional(),
        offset: z.number().min(0).optional().describe('The first turn to give.'),
        project,
      },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async (input, { _meta }) => {
      const { ids, depth = 'record', offset = 0 } = input;
      const caller = callerOf('memory_get', input, _meta);
      if (depth === 'record') return recalled(await hub.call('get', { caller, ids }), (text) => text);
      const limit = depth === 'turns' ? TURNS.perPage : 0;
      const details = await Promise.all(ids.map((id) => hub.call('session', { caller, id, offset, limit })));
      const sessions = details.map(({ summary }) => summary);
      const turns = details.flatMap((detail) =>
        detail.turns.map((turn) => ({ ...turn, text: clip(turn.text, TURNS.length) })),
      );
      const nextOffset =
        limit > 0 && sessions.some(({ records }) => records > offset + limit) ? offset + limit : undefined;
      return recalled(turns, (text) => text, { sessions, nextOffset }, sessions.flatMap(summaryLines));
    },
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
      return { ...said(`Stored as ${id}.`), structuredContent: { id } };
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
      return {
        ...said(text),
        structuredContent: { ...result },
        isError: result.unknown.length > 0,
      };
    },
  );
}

function recalled(
  results: MemoryRecord[],
  layOut: (text: string) => string,
  more: object = {},
  heading: string[] = [],
): CallToolResult {
  const lines = [...heading, ...results.map((record) => `- ${labelOf(record)}: ${layOut(record.text)}`)];
  const text = lines.length > 0 ? recallBlock(lines) : 'Nothing found.';
  // Claude Code and Codex show their model the structured part only, so it carries the notice too.
  return { ...said(text), structuredContent: { notice: RECALL_NOTICE, ...more, results } };
}
