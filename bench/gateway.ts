import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { EVERYTHING } from '../test/gateway/everything';
import { runtimeFolder } from '../test/support/sandbox';
import { race, report } from './measure';

const SENTENCE = 'The café’s retry budget is read from the system settings, and then passed on.\n';
const SIZES = [
  ['a small call', 'hello', 300],
  ['1 MB each way', SENTENCE.repeat((1 << 20) / Buffer.byteLength(SENTENCE)), 20],
];

/** The reference server's `echo` on stdio, directly and through the gateway with a hub running. */
export async function gateway(sandbox) {
  const connect = async ([command, ...args]) => {
    const client = new Client({ name: 'bench', version: '1' });
    const { project: cwd, env } = sandbox;
    await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: 'ignore' }));
    return client;
  };
  const direct = await connect(EVERYTHING);
  const proxied = await connect([process.execPath, join(runtimeFolder, 'cli.mjs'), 'gateway', '--', ...EVERYTHING]);
  for (const [size, message, rounds] of SIZES) {
    const echoOn = (client) => async () => {
      const { content } = await client.callTool({ name: 'echo', arguments: { message } });
      if (!content[0].text.endsWith(message)) throw new Error(`The echo failed: ${content[0].text}`);
    };
    const ms = await race({ direct: echoOn(direct), proxied: echoOn(proxied) }, rounds);
    report(`${size}, direct`, ms.direct, 'ms');
    report(`${size}, through the gateway`, ms.proxied, 'ms');
  }
  await Promise.all([direct.close(), proxied.close()]);
}
