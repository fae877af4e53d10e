import { USER_NAME } from '../../core/messages';

/** Loading the registry would hold up the extension host, so each thread is told the names. */
const names = new Map<string, string>([[USER_NAME, 'you']]);

/** Its id, until the names are known. */
export function harnessName(id: string): string {
  return names.get(id) ?? id;
}

export function learnHarnessNames(known: Readonly<Record<string, string>>): void {
  for (const [id, name] of Object.entries(known)) names.set(id, name);
}
