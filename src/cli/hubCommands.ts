import type { Command } from 'commander';
import { SENTINEL } from '../core/product';

const load = (): Promise<typeof import('./commands/hub')> => import('./commands/hub');

export function addHubCommands(program: Command): void {
  program.commandsGroup('The hub:');
  program
    .command('serve')
    .description('run the hub in the foreground')
    .action(async () => (await load()).serve());
  program
    .command('stop')
    .description('stop the hub; the next hook, or an open editor, starts it again')
    .action(async () => (await load()).stop());
  program
    .command('mcp')
    .description('run the MCP server on stdin and stdout')
    .option('--harness <id>', 'the harness that starts it')
    .option('--managed-by <owner>', `marks an entry as ours, as ${SENTINEL}`)
    .action(async ({ harness }) => (await load()).mcp(harness));
}
