import { BlockList, isIP } from 'node:net';
import { hostname } from 'node:os';

/** Where to listen. It comes from the command line alone, so that no file or variable can open a port to others. */
export interface Address {
  readonly host: string;
  readonly port: number;
  readonly allowRemote: boolean;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** The host to bind. `localhost` is not looked up, since a resolver could send it anywhere. */
export function hostToBind({ host, allowRemote }: Address): string {
  const name = plain(host);
  if (!allowRemote && !isLoopback(name))
    throw new Error(`"${host}" is not a loopback address. Add --allow-remote to let other machines connect.`);
  return name === 'localhost' ? '127.0.0.1' : name;
}

/** Whether a Host header names this listener. A web page that rebinds its own name to this machine sends that name. */
export function isOwnHost(header: string, { host, allowRemote }: Address): boolean {
  const name = plain(header.replace(/:\d+$/, ''));
  return isLoopback(name) || (allowRemote && (isIP(name) !== 0 || [host, hostname()].map(plain).includes(name)));
}

export function isLoopback(host: string): boolean {
  const family = isIP(host);
  return host === 'localhost' || (family !== 0 && LOOPBACK.check(host, family === 6 ? 'ipv6' : 'ipv4'));
}

function plain(host: string): string {
  return host.toLowerCase().replace(/^\[(.*)\]$/, '$1');
}
