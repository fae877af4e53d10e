// One command reads a config for several drafts, and parsing is most of that. The references are weak, so that an
// editor does not hold every config in memory for good.
import { openDocument } from './document';
import type { ConfigDocument, FormatName } from './format';

interface File {
  readonly path: string;
  readonly format: FormatName;
}

const recent = new Map<string, WeakRef<ConfigDocument>>();

/** Like `openDocument`, but a file whose text is as it was a moment ago is not parsed again. */
export function openConfig(file: File, text: string): ConfigDocument {
  const known = recent.get(keyOf(file))?.deref();
  return known?.text === text ? known : remember(file, openDocument(file.format, text));
}

export function remember(file: File, document: ConfigDocument): ConfigDocument {
  recent.set(keyOf(file), new WeakRef(document));
  return document;
}

function keyOf({ format, path }: File): string {
  return `${format} ${path}`;
}
