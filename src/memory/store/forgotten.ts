import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { shortHash } from '../../core/hash';
import { PRIVATE_FILE } from '../../core/privateFiles';
import { STORE_FORMAT } from './format';

/** Hashes of what the user has forgotten, so that no retry, spool or import brings it back. */
export class Forgotten {
  private readonly file: string;
  private readonly hashes: Set<string>;

  constructor(folder: string) {
    this.file = join(folder, 'forgotten');
    this.hashes = new Set(unlessMissing(() => readFileSync(this.file, 'utf8').split('\n')));
  }

  has(id: string): boolean {
    return this.hashes.size > 0 && this.hashes.has(shortHash(id));
  }

  add(ids: readonly string[]): void {
    const header = this.hashes.size === 0 ? `format ${STORE_FORMAT}` : '';
    const hashes = ids.map((id) => shortHash(id));
    appendFileSync(this.file, `${header}\n${hashes.join('\n')}`, { mode: PRIVATE_FILE, flush: true });
    for (const hash of hashes) this.hashes.add(hash);
  }
}
