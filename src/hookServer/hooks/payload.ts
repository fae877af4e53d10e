import { objectOf, type Payload } from '../../connectors/dialect';
import { nestsDeeperThan } from '../../connectors/formats/data';
import type { ToolCall } from '../../core/events';

export interface ReadPayload {
  readonly payload: Payload;
  /** Why some of it is missing, as in `ToolCall`. */
  readonly flaw?: string;
}

/** Far above what a tool takes, and far below what overflows the stack or fills the memory. */
const MOST = { levels: 200, values: 500_000 };

const CLOSERS: Record<string, string> = { '[': ']', '{': '}' };

const FLAWS = {
  cut: 'is cut off, or is not valid JSON',
  deep: `is nested deeper than ${MOST.levels} levels`,
  wide: `has more than ${MOST.values} values`,
};

/** Of a payload that is cut or past a limit, the rest is still worth having. */
export function readPayload(body: Buffer): ReadPayload {
  // A PowerShell pipeline can put more than one byte order mark in front.
  const json = body.toString().replace(/^\ufeff+/, '');
  if (!/^\s*\{/.test(json)) return { payload: {} };
  const { text, flaw } = mended(json);
  try {
    return { payload: objectOf(JSON.parse(text)), flaw };
  } catch {
    return { payload: {}, flaw: FLAWS.cut };
  }
}

/** Marks a call of which a part is missing. Arguments that came as JSON inside a string meet the limit only here. */
export function checkedCall(call: ToolCall, flaw: string | undefined): ToolCall {
  const isTooDeep = nestsDeeperThan([call.input, call.kind === 'mcp' && call.arguments], 2 * MOST.levels);
  if (isTooDeep) return { kind: 'other', name: call.name, input: {}, flaw: FLAWS.deep };
  return flaw ? { ...call, flaw } : call;
}

/** Puts null for each value that is too deep. A text that is cut, or has too many values, ends with its last whole one. */
function mended(json: string): { text: string; flaw?: string } {
  const closers: string[] = [];
  /** The text before `from` is in `kept`. Up to `whole`, it lacks only the closers. */
  let [kept, from, whole, values] = ['', 0, 0, 0];
  for (let at = nextMark(json, 0); at < json.length && values <= MOST.values; at = nextMark(json, at + 1)) {
    const closer = CLOSERS[json.charAt(at)];
    if (closer && closers.length === MOST.levels) {
      kept += `${json.slice(from, at)}null`;
      at = endOfContainer(json, at);
      from = at + 1;
    } else if (closer) closers.push(closer);
    else if (json[at] !== ',') closers.pop();
    if (closers.length === 0) return { text: kept + json.slice(from), flaw: kept ? FLAWS.deep : undefined };
    if (closer || json[at] === ',') values++;
    whole = json[at] === ',' ? at : at + 1;
  }
  const text = kept + json.slice(from, whole) + closers.reverse().join('');
  return { text, flaw: values > MOST.values ? FLAWS.wide : FLAWS.cut };
}

function endOfContainer(json: string, start: number): number {
  for (let at = start, depth = 0; at < json.length; at = nextMark(json, at + 1)) {
    if (CLOSERS[json.charAt(at)]) depth++;
    else if (json[at] !== ',' && --depth === 0) return at;
  }
  return json.length;
}

/** The next bracket or comma that is in no string. */
function nextMark(json: string, start: number): number {
  for (let at = start; at < json.length; at++) {
    if (json[at] === '"') at = endOfString(json, at);
    else if ('[]{},'.includes(json.charAt(at))) return at;
  }
  return json.length;
}

function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}
