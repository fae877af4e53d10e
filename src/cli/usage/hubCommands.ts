import type { Command } from 'commander';
import { SENTINEL } from '../../core/product';
import { addGatewayCommands } from './gatewayCommands';
import { addListenOptions } from './listenOptions';

const load = (): Promise<typeof import('../commands/hub')> => import('../commands/hub');

export function addHubCommands(program: Command): void {
  program.commandsGroup('The hub:');
  program
    .command('status')
    .description('show the hub and each harness')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../commands/status')).status(options));
  program
    .command('serve')
    .description('run the hub in the foreground')
    .action(async () => (await load()).serve());
  program
    .command('stop')
    .description('stop the hub; the next hook, or an open editor, starts it again')
    .option('--json', 'print JSON')
    .action(async (options) => (await load()).stop(options));
  addListenOptions(program.command('mcp'))
    .description('run the MCP server on stdin and stdout, or over HTTP')
    .option('--harness <id>', 'the harness that starts it')
    .option('--managed-by <owner>', `marks an entry as ours, as ${SENTINEL}`)
    .action(async (options) =>
      options.http ? (await load()).mcpOverHttp(options) : (await import('../commands/mcp')).mcp(options),
    );
  addGatewayCommands(program);
}
