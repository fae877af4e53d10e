import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { runtimeFolder } from './sandbox';

/** A real MCP client on the built server. The caller closes it. */
export async function connectMcp(sandbox, { harness = undefined, cwd = sandbox.project, env = {} } = {}) {
  const args = [join(runtimeFolder, 'cli.mjs'), 'mcp', ...(harness ? ['--harness', harness] : [])];
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: { ...sandbox.env, ...env } }),
  );
  return client;
}
