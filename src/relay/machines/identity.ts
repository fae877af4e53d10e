import { createHash, createPrivateKey, createPublicKey, type KeyObject, randomUUID, sign } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { writePrivateFile } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';
import type { HubPaths } from '../../core/paths';

/** What comes before the 32 bytes of an Ed25519 key in PKCS #8. */
const KEY_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** This machine to the others: a key that signs all it sends, and a name for people. */
export class Identity {
  readonly name: string;
  private readonly seedFile: string;
  private key: KeyObject;
  publicKey: string;

  constructor(paths: HubPaths, name: string | undefined) {
    this.name = name ?? /[a-z\d][a-z\d-]{0,23}/.exec(hostname().toLowerCase())?.[0] ?? 'machine';
    this.seedFile = join(paths.state, 'machine-seed');
    if (!existsSync(this.seedFile)) writePrivateFile(this.seedFile, randomUUID());
    [this.key, this.publicKey] = keysFrom(this.seedFile);
  }

  get id(): string {
    return shortHash(this.publicKey);
  }

  sign(text: string): string {
    return sign(null, Buffer.from(text), this.key).toString('base64url');
  }

  renew(): void {
    writePrivateFile(this.seedFile, randomUUID());
    [this.key, this.publicKey] = keysFrom(this.seedFile);
  }
}

/** The seed is mixed with what a copy of the home does not take along. A Mac's host name changes with its network. */
function keysFrom(seedFile: string): [KeyObject, string] {
  const machineId = unlessMissing(() => readFileSync('/etc/machine-id', 'utf8'));
  const place = [seedFile, statSync(seedFile).ino, machineId, process.platform === 'darwin' || hostname()];
  const secret = createHash('sha256').update(readFileSync(seedFile)).update(JSON.stringify(place)).digest();
  const key = createPrivateKey({ key: Buffer.concat([KEY_PREFIX, secret]), format: 'der', type: 'pkcs8' });
  return [key, createPublicKey(key).export({ format: 'jwk' }).x as string];
}
