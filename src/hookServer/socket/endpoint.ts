import { randomBytes } from 'node:crypto';
import { chmodSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { makePrivateFolder, writePrivateFile } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';

export interface Endpoint {
  readonly address: string;
  /** Any user can find a Windows pipe, so there each request must carry this. */
  readonly secret?: string;
}

/** A socket address holds 104 bytes on macOS and 108 on Linux. */
const LONGEST_SOCKET_PATH = 103;

export function socketPath(machine: Machine): string {
  const { run } = hubPaths(machine);
  const inHome = posix.join(run, 'hub.sock');
  if (Buffer.byteLength(inHome) <= LONGEST_SOCKET_PATH) return inHome;
  // Not TMPDIR, on which the hub and a harness may disagree.
  return `/tmp/harness-hub-${process.getuid?.()}/${shortHash(run)}.sock`;
}

/** Where this user's hub would answer. A socket that someone else made does not count. */
export function findEndpoint(machine: Machine): Endpoint | undefined {
  if (machine.platform === 'win32') {
    const secret = unlessMissing(() => readFileSync(secretFile(machine), 'utf8'));
    return secret ? pipeFor(secret) : undefined;
  }
  const address = socketPath(machine);
  return isOurs(address) ? { address } : undefined;
}

/** Makes the endpoint ready to listen on. Only the holder of the lock may do this. */
export function claimEndpoint(machine: Machine): Endpoint {
  if (machine.platform === 'win32') {
    const secret = randomBytes(24).toString('hex');
    writePrivateFile(secretFile(machine), secret);
    return pipeFor(secret);
  }
  const address = socketPath(machine);
  const folder = dirname(address);
  makePrivateFolder(folder);
  if (!isOurs(folder)) throw new Error(`The hub cannot listen in ${folder}, which belongs to another user.`);
  chmodSync(folder, 0o700);
  rmSync(address, { force: true });
  return { address };
}

function isOurs(path: string): boolean {
  const stats = unlessMissing(() => lstatSync(path));
  return stats !== undefined && stats.uid === process.getuid?.();
}

function secretFile(machine: Machine): string {
  return join(hubPaths(machine).run, 'secret');
}

function pipeFor(secret: string): Endpoint {
  return { address: `\\\\.\\pipe\\harness-hub-${shortHash(secret)}`, secret };
}
