import { ConfigError } from '../configError';
import { isTable, valueAt } from '../formats/data';
import type { ConfigDocument } from '../formats/format';
import type { ConfigPart } from '../parts';

/** Throws if a container that a part goes into holds something else. A null, like a missing key, means "none yet". */
export function checkShape(document: ConfigDocument, part: ConfigPart): void {
  const expect = (path: readonly string[], wanted: string): void => {
    const value = valueAt(document.data, path);
    if (typeOf(value) === wanted || (value == null && path.length > 0)) return;
    const subject = path.length > 0 ? `"${path.join('.')}"` : 'The top level';
    throw new ConfigError(
      part.file.path,
      document.lineOf(path),
      `${subject} should be ${wanted}, but is ${typeOf(value)}.`,
    );
  };
  const isList = part.kind === 'mcp' ? part.listed : part.kind === 'permission' && part.key === undefined;
  for (const depth of part.at.keys()) expect(part.at.slice(0, depth), 'a map');
  expect(part.at, isList ? 'a list' : 'a map');
  if (part.kind === 'hook') for (const event of Object.keys(part.byEvent)) expect([...part.at, event], 'a list');
}

function typeOf(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (isTable(value)) return 'a map';
  if (value instanceof Date) return 'a date';
  return value === null ? 'null' : `a ${typeof value === 'bigint' ? 'number' : typeof value}`;
}
