import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import type { HubClient } from '../hookServer/client';
import { askText, mailText, peersText, sentText } from '../relay/wording';
import { type CallerOf, said } from './toolParts';

const to = z.string().describe('A name from relay_peers, or "user".');
const text = z.string();
const project = z.string().optional();
const reads = { readOnlyHint: true };
const sends = { destructiveHint: false, openWorldHint: false };

/** `closed` ends the wait for an answer, which would otherwise be taken from the mailbox for nobody. */
export function addRelayTools(server: McpServer, hub: HubClient, callerOf: CallerOf, closed?: AbortSignal): void {
  server.registerTool(
    'relay_peers',
    { description: 'List the agents at work in this project.', inputSchema: { project }, annotations: reads },
    async (input, { _meta }) =>
      said(peersText(await hub.call('peers', { caller: callerOf('relay_peers', input, _meta) }))),
  );

  server.registerTool(
    'relay_send',
    { description: 'Send an agent a message.', inputSchema: { to, text, project }, annotations: sends },
    async (input, { _meta }) => {
      const caller = callerOf('relay_send', input, _meta);
      return said(sentText(await hub.call('send', { caller, to: input.to, text: input.text })));
    },
  );

  server.registerTool(
    'relay_inbox',
    { description: 'Read your new messages.', inputSchema: { project }, annotations: reads },
    async (input, { _meta, signal }) =>
      said(mailText(await hub.call('inbox', { caller: callerOf('relay_inbox', input, _meta) }, signal))),
  );

  server.registerTool(
    'relay_reply',
    { description: 'Answer a message by its id.', inputSchema: { id: z.string(), text, project }, annotations: sends },
    async (input, { _meta }) => {
      const caller = callerOf('relay_reply', input, _meta);
      return said(sentText(await hub.call('reply', { caller, id: input.id, text: input.text })));
    },
  );

  server.registerTool(
    'relay_ask',
    {
      description: 'Ask an agent, and wait up to 50 seconds. A later answer comes as a message.',
      inputSchema: { to: z.string(), text, seconds: z.number().optional(), project },
      annotations: sends,
    },
    async (input, { _meta, signal }) => {
      const { project: _, ...request } = input;
      const caller = callerOf('relay_ask', input, _meta);
      const until = closed ? AbortSignal.any([signal, closed]) : signal;
      return said(askText(await hub.call('ask', { caller, ...request }, until)));
    },
  );
}
