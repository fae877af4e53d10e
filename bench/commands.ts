import { join } from 'node:path';
import { connectMcp } from '../test/support/mcp';
import { runtimeFolder } from '../test/support/sandbox';
import { bareNodeIn, race, report, reportInStarts, runIn } from './measure';

/** The command line and the MCP server, with a hub running. */
export async function commands(sandbox) {
  const cli = (...args) => runIn(sandbox, [process.execPath, join(runtimeFolder, 'cli.mjs'), ...args]);
  cli('connect', 'claude-code');
  const client = await connectMcp(sandbox);
  const started = [];
  const ms = await race(
    {
      node: bareNodeIn(sandbox),
      status: () => cli('status'),
      remember: (round) => cli('remember', `the retry budget of service ${round} is ${round * 3}`),
      search: () => cli('search', 'retry budget'),
      list: async () => {
        const fresh = await connectMcp(sandbox, { harness: 'claude-code' });
        await fresh.listTools();
        started.push(fresh);
      },
      call: () => client.callTool({ name: 'memory_search', arguments: { query: 'retry budget' } }),
    },
    20,
  );
  await Promise.all([client, ...started].map((each) => each.close()));
  reportInStarts('status', ms.status, ms.node, 3);
  reportInStarts('remember', ms.remember, ms.node);
  reportInStarts('search', ms.search, ms.node, 3);
  reportInStarts('MCP server, start to tool list', ms.list, ms.node, 4);
  report('memory_search over MCP', ms.call, 'ms');
}
