import { join } from 'node:path';
import { readOwnJson, writePrivateFile } from '../../core/files/privateFiles';
import { refuseNewerFormat, STORE_FORMAT } from './format';

/** A dismissed suggestion's key, as hashes: it must outlast the records without holding their text. */
export type Dismissal = readonly string[];

/** Version 0.2.0 wrote the bare list. */
type Stored = { readonly format: number; readonly dismissed: Dismissal[] } | Dismissal[];

const FILE = 'dismissed.json';

export function dismissalsIn(projectFolder: string): Dismissal[] {
  const file = join(projectFolder, FILE);
  const stored = readOwnJson<Stored>(file) ?? [];
  if (Array.isArray(stored)) return stored;
  refuseNewerFormat(file, stored.format);
  return stored.dismissed;
}

export function addDismissal(projectFolder: string, dismissal: Dismissal): void {
  const stored: Stored = { format: STORE_FORMAT, dismissed: [...dismissalsIn(projectFolder), dismissal] };
  writePrivateFile(join(projectFolder, FILE), JSON.stringify(stored));
}
