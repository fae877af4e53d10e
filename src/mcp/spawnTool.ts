import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import type { Machine } from '../core/machine';
import type { HubClient } from '../hookServer/client';
import { spawnWorker } from '../hookServer/errands/spawnWorker';
import { startedText, statusText } from '../relay/workers/wording';
import { type CallerOf, said } from './toolParts';

export function addSpawnTool(server: McpServer, machine: Machine, hub: HubClient, callerOf: CallerOf): void {
  server.registerTool(
    'relay_spawn',
    {
      description:
        'Run a task headless in a harness such as codex. Its result comes as a message. Or cancel a worker by name.',
      inputSchema: {
        harness: z.string().optional(),
        task: z.string().optional(),
        worktree: z.boolean().optional(),
        cancel: z.string().optional(),
        project: z.string().optional(),
      },
    },
    async (input, { _meta }) => {
      const { harness, task, worktree, cancel } = input;
      const caller = callerOf('relay_spawn', input, _meta);
      if (cancel && !task) return said(statusText(await hub.call('cancelWorker', { caller, name: cancel })));
      if (!harness || !task || cancel) throw new Error('Give either `harness` and `task`, or `cancel`.');
      const { worker, leave } = await spawnWorker(machine, hub.runtimeFolder, { caller, harness, task, worktree });
      leave();
      return said(
        `${startedText(worker)} Its result will come as a message, so do not poll. Steer it with relay_send.`,
      );
    },
  );
}
