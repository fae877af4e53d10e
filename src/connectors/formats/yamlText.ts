import type { Json } from './format';

export interface YamlStyle {
  /** One level of indentation. */
  readonly unit: string;
  /** How far a list's dashes are indented from its key. */
  readonly listIndent: string;
}

/** A collection's entries as lines with no indentation of their own. */
export function blockLines(collection: Json, style: YamlStyle): string[] {
  return Object.entries(collection ?? {}).flatMap(([key, value]: [string, Json]) => {
    const lead = Array.isArray(collection) ? '-' : `${renderFlow(key)}:`;
    if (!needsLines(value)) return [`${lead} ${renderLeaf(value)}`];
    if (!Array.isArray(collection)) return [lead, ...linesUnderKey(value, style)];
    return blockLines(value, style).map((line, index) => `${index === 0 ? lead : ' '} ${line}`);
  });
}

export function linesUnderKey(collection: Json, style: YamlStyle): string[] {
  return blockLines(collection, style).map(
    (line) => (Array.isArray(collection) ? style.listIndent : style.unit) + line,
  );
}

/** Whether a value is a collection with something in it. */
export function needsLines(value: Json): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

/** A scalar or an empty collection. */
export function renderLeaf(value: Json): string {
  return typeof value === 'object' ? JSON.stringify(value) : renderFlow(value);
}

/** Writes a value on one line. */
export function renderFlow(value: Json): string {
  if (typeof value === 'string') return isPlain(value) ? value : quote(value);
  if (typeof value !== 'object' || value === null) return String(value);
  const isArray = Array.isArray(value);
  const items = Object.entries(value).map(([key, item]) => ` ${renderFlowItem(isArray ? undefined : key, item)}`);
  return isArray ? `[${items.join(',')} ]` : `{${items.join(',')} }`;
}

export function renderFlowItem(key: string | undefined, value: Json): string {
  return key === undefined ? renderFlow(value) : `${renderFlow(key)}: ${renderFlow(value)}`;
}

/** Python's parser follows YAML 1.1, where words such as `yes` and `off` are not strings. */
function isPlain(text: string): boolean {
  return /^[A-Za-z_/$][\w/$.=-]*$/.test(text) && !/^(?:y|n|yes|no|on|off|true|false|null)$/i.test(text);
}

/** JSON's escapes are YAML's too, but YAML wants a few more characters escaped. */
function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
