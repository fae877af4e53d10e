import { type Command, InvalidArgumentError } from 'commander';
import { addListenOptions } from './listenOptions';

const loadControls = (): Promise<typeof import('../commands/gatewayControls')> => import('../commands/gatewayControls');

export function addGatewayCommands(program: Command): void {
  const gateway = program
    .command('gateway')
    .description('put the guard in front of an MCP server, for a harness with no pre-tool hook')
    .usage('[options] -- <command> [args...] | [options] --url <upstream> | <subcommand>')
    .argument('[command...]', 'the command that starts the server')
    .option('--url <upstream>', 'the address of a server on Streamable HTTP, instead')
    .option('--bearer-env <variable>', 'with --url: the environment variable that holds its token')
    .option('--header-env <header=variable>', 'with --url: a header, and the variable that holds its value', collect)
    .option('--name <name>', "the server's name in rules and flags", parseName)
    .option('--project <folder>', 'the project whose policy applies; on stdio, by default this folder');
  addListenOptions(gateway).action(async (command: string[], options) => {
    if (command.length > 0 === (options.url !== undefined))
      gateway.error("error: give either the server's command after --, or --url");
    if (options.url === undefined && (options.bearerEnv ?? options.headerEnv) !== undefined)
      gateway.error('error: --bearer-env and --header-env need --url');
    await (await import('../commands/gateway')).gateway(command, options);
  });
  gateway
    .command('token')
    .description('print the bearer token of `gateway --http` and `mcp --http`')
    .option('--rotate', 'replace it first; running listeners refuse the old one at once')
    .option('--json', 'print an object')
    .action(async (options) => (await loadControls()).printToken(options));
  gateway
    .command('status')
    .description('list the running HTTP listeners and the open flags')
    .option('--json', 'print an object')
    .action(async (options) => (await loadControls()).printStatus(options));
  gateway
    .command('accept')
    .description("close a server's flags, and trust the definitions that were flagged")
    .argument('<name>')
    .option('--json', 'print the flags')
    .action(async (name, options) => (await loadControls()).accept(name, options));
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function parseName(text: string): string {
  // Rules name a tool as `server/tool`.
  if (/^[^/\p{C}]{1,100}$/u.test(text)) return text;
  throw new InvalidArgumentError('Give a name of up to 100 characters, without a slash.');
}
