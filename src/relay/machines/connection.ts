import { readFileSync } from 'node:fs';
import { isIPv4 } from 'node:net';
import { resolve } from 'node:path';
import { credsAuthenticator, type NodeConnectionOptions } from '@nats-io/transport-node';
import { messageOf } from '../../core/errors';
import type { MachineSettings } from '../../core/settings/settings';
import { REDACTED } from '../../core/text/redact';
import { clip, oneLine } from '../../core/text/text';

const DEFAULT_PORT = 4222;
const PATIENCE_MS = 5000;

/** Throws, before anything is contacted, for an address that is not safe. Relative paths are taken from `folder`. */
export function connectionOptions(settings: MachineSettings, folder: string): NodeConnectionOptions {
  const { server = '', token, user, password, credsFile, caFile } = settings;
  const url = URL.canParse(server) ? new URL(server) : undefined;
  // No error quotes the address, which may hold a password.
  if (!url?.hostname || !['nats:', 'tls:'].includes(url.protocol))
    throw new Error('"machines.server" must look like tls://host:4222, or nats://127.0.0.1:4222');
  if (url.username || url.password)
    throw new Error('"machines.server" must hold no credentials. Use "token", or "user" and "password"');
  const isSecure = url.protocol === 'tls:';
  // What a name resolves to is not ours to trust.
  const host = !isSecure && url.hostname.toLowerCase() === 'localhost' ? '127.0.0.1' : url.hostname;
  if (!isSecure && host !== '[::1]' && !(isIPv4(host) && host.startsWith('127.')))
    throw new Error('a server that is not on loopback needs TLS, so "machines.server" must start with tls://');
  if ([token, user ?? password, credsFile].filter(Boolean).length > 1)
    throw new Error('give only one of "token", "user" with "password", and "credsFile"');

  const read = (file: string): Buffer => readFileSync(resolve(folder, file));
  // Without `host`, Node checks the certificate of a server that is named by its number against "localhost".
  const tls = { host: host.replace(/^\[|\]$/g, ''), rejectUnauthorized: true, ca: caFile && read(caFile).toString() };
  return {
    servers: `${host}:${url.port || DEFAULT_PORT}`,
    ...{ token, user, pass: password },
    ...(credsFile && { authenticator: credsAuthenticator(read(credsFile)) }),
    ...(isSecure && { tls }),
    // Only the address that the user wrote is ever dialled, never one that the server advertises.
    ignoreClusterUpdates: true,
    reconnect: false,
    resolve: false,
    timeout: PATIENCE_MS,
    pingInterval: PATIENCE_MS,
  };
}

/** Fit to be shown. A server's error could quote what it was sent. */
export function causeOf(failure: unknown, { token, password }: MachineSettings): string {
  const cause = [token, password].reduce<string>(
    (text, secret) => (secret ? text.replaceAll(secret, REDACTED) : text),
    messageOf(failure),
  );
  return clip(oneLine(cause), 300) || 'the server cannot be reached';
}
