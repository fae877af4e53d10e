import { type Command, InvalidArgumentError } from 'commander';

export interface ListenOptions {
  readonly http?: boolean;
  readonly port?: number;
  readonly host?: string;
  readonly allowRemote?: boolean;
}

const HIGHEST_PORT = 65_535;

export function addListenOptions(command: Command): Command {
  return command
    .option('--http', 'serve over HTTP, to clients that hold the token')
    .option('--port <number>', 'with --http; by default any that is free', parsePort)
    .option('--host <address>', 'with --http; by default 127.0.0.1')
    .option('--allow-remote', 'let --host be an address that other machines can reach')
    .hook('preAction', () => {
      const { http, port, host, allowRemote } = command.opts<ListenOptions>();
      if (!http && (port ?? host ?? allowRemote) !== undefined)
        command.error('error: --port, --host and --allow-remote need --http');
    });
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= HIGHEST_PORT) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 0 to ${HIGHEST_PORT}.`);
}
