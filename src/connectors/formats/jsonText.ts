import type { Json } from './format';

/** The liberties that a JSON5 file takes. */
export interface Quoting {
  readonly bareKeys?: boolean;
  readonly singleQuotes?: boolean;
}

export interface JsonStyle extends Quoting {
  readonly eol: string;
  /** One level of indentation. */
  readonly unit: string;
  /** What follows a colon, or a comma within a line. A minified file has nothing there. */
  readonly space: string;
}

/** Writes a value that starts on a line indented by `indent`. With no indent, it stays on one line. */
export function renderJson(value: Json, style: JsonStyle, indent: string | undefined): string {
  if (typeof value === 'string') return quote(value, style);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);

  const isArray = Array.isArray(value);
  const [open, close] = isArray ? '[]' : '{}';
  const inner = indent === undefined ? undefined : indent + style.unit;
  const items = Object.entries(value).map(([key, item]) => renderMember(isArray ? undefined : key, item, style, inner));
  if (inner === undefined || items.length === 0) return `${open}${items.join(`,${style.space}`)}${close}`;
  return `${open}${items.map((item) => style.eol + inner + item).join(',')}${style.eol}${indent}${close}`;
}

/** Writes an object's member, or with no key an array's element. */
export function renderMember(
  key: string | number | undefined,
  value: Json,
  style: JsonStyle,
  indent: string | undefined,
): string {
  const text = renderJson(value, style, indent);
  if (typeof key !== 'string') return text;
  return `${style.bareKeys && /^[A-Za-z_$][\w$]*$/.test(key) ? key : quote(key, style)}:${style.space}${text}`;
}

function quote(text: string, style: Quoting): string {
  const quoted = JSON.stringify(text);
  return style.singleQuotes && !/['"]/.test(text) ? `'${quoted.slice(1, -1)}'` : quoted;
}
