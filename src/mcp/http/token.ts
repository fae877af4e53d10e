import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, unlessMissing } from '../../core/errors';
import { makePrivateFolder, PRIVATE_FILE, writePrivateFile } from '../../core/files/privateFiles';
import type { HubPaths } from '../../core/paths';

/** The secret that every listener asks for. It is read for each request, so a new one counts at once. */
export class Token {
  private readonly file: string;

  constructor(paths: HubPaths) {
    this.file = join(paths.gateway, 'token');
  }

  /** Makes one if there is none. */
  current(): string {
    makePrivateFolder(dirname(this.file));
    try {
      writeFileSync(this.file, freshToken(), { flag: 'wx', mode: PRIVATE_FILE });
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
      chmodSync(this.file, PRIVATE_FILE);
    }
    return this.stored() || this.rotate();
  }

  rotate(): string {
    const token = freshToken();
    writePrivateFile(this.file, token);
    return token;
  }

  isIn(authorization = ''): boolean {
    const given = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    // Digests have one length, which the comparison needs.
    return given !== undefined && timingSafeEqual(digest(given), digest(this.stored()));
  }

  private stored(): string {
    return unlessMissing(() => readFileSync(this.file, 'utf8').trim()) ?? '';
  }
}

function freshToken(): string {
  return randomBytes(32).toString('hex');
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
