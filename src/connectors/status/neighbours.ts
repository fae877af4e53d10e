import { clip } from '../../core/text/text';
import { ConfigError, orConfigError } from '../configError';
import { textOf } from '../dialect';
import type { Harness } from '../harness';
import type { Draft } from '../planning/draft';
import { findAll } from '../planning/recognize';
import { maskedCommand } from '../servers/secrets';
import { sitesOf } from '../site';

/** Someone else's hook in a file where ours go. */
export interface ForeignHook {
  readonly event: string;
  /** Its command, URL or kind, free of secrets. */
  readonly runs: string;
  readonly file: string;
  readonly line: number;
}

const RUN_FIELDS = ['command', 'bash', 'powershell', 'exec', 'url', 'type'];
const LONGEST_SHOWN = 300;

/** None for a harness whose config cannot be read, which its status reports. */
export function foreignHooksOf(draft: Draft, harness: Harness): ForeignHook[] {
  const found = orConfigError(() =>
    sitesOf(draft, harness)
      .filter((site) => site.exists(site.root))
      .flatMap((site) => harness.wiring.parts(site))
      .filter((part) => part.kind === 'hook')
      .flatMap((part) => {
        const document = draft.document(part.file);
        return findAll(document.data, part, draft)
          .filter(({ owner }) => owner === 'other')
          .map(({ name, path, value }) => {
            const command = RUN_FIELDS.map((field) => textOf(value[field])).find(Boolean) ?? '';
            const runs = clip(maskedCommand([command, value.args].flat().map(textOf).join(' ')), LONGEST_SHOWN);
            return { event: name, runs, file: part.file.path, line: document.lineOf(path) };
          });
      }),
  );
  return found instanceof ConfigError ? [] : found;
}
