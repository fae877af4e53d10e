import { join } from 'node:path';
import { connectMcp } from '../test/support/mcp';
import { runtimeFolder } from '../test/support/sandbox';
import { bareNodeIn, race, report, reportInStarts, runIn } from './measure';

/** The command line and the MCP server, with a hub running. */
export async function commands(sandbox) {
  const cli = (...args) => runIn(sandbox, [process.execPath, join(runtimeFolder, 'cli.mjs'), ...args]);
  cli('connect', 'claude-code');
  const client = await connectMcp(sandbox);
  const ms = await race(
    {
      node: bareNodeIn(sandbox),
      status: () => cli('status'),
      remember: (round) => cli('remember', `the retry budget of service ${round} is ${round * 3}`),
      search: () => cli('search', 'retry budget'),
      list: async () => {
        const fresh = await connectMcp(sandbox);
        await fresh.listTools();
        void fresh.close();
      },
      call: () => client.callTool({ name: 'memory_search', arguments: { query: 'retry budget' } }),
    },
    20,
  );
  await client.close();
  reportInStarts('status', ms.status, ms.node, 3);
  reportInStarts('remember', ms.remember, ms.node);
  reportInStarts('search', ms.search, ms.node, 3);
  reportInStarts('MCP server, start to tool list', ms.list, ms.node, 4);
  report('memory_search over MCP', ms.call, 'ms');
}
