import type { ToolCall } from '../core/events';
import { MCP_SERVER_NAME, MCP_TOOL_NAMES } from '../core/product';
import { PastLimit, SOMETHING } from '../core/shell/value';
import { read, show, write } from './files/access';
import { moveAway, remove } from './files/removal';
import type { Site } from './files/site';
import { checkQuery } from './languages/queries';
import { matchText } from './policy/custom';
import { Shell } from './shell';

const DEEPEST = 50;
const MOST_WORDS = 8;
const PATH_KEY =
  /^(?:(?:file|dir|directory|folder|absolute|relative|source|destination|target|local)_?)?(?:paths?|file_?name|files?|directory|dir)$|^(?:source|destination|src|dest|uri)$/;
const WORDS = {
  /** A tool that records or looks for text, and does not run it. */
  talks: /_(?:search|find|grep|explain|lint|format|validate|docs?|comment|issue|note|message|memory|ask|generate)_/,
  runs: /_(?:run|exec|execute|shell|bash|terminal|command|cmd|process|powershell|ssh)_/,
  queries: /sql|_(?:query|execute|exec|run|migration|eval|cypher|statement)_/,
  files: /_(?:files?|filesystem|fs|directory|dir|folder|path|block)_/,
  deletes: /_(?:delete|remove|rm|unlink|trash)_/,
  moves: /_(?:move|rename)_/,
  writes: /_(?:write|edit|create|update|append|save|replace|patch)_/,
  reads: /_(?:read|cat|view|open|upload|attach|copy|contents?)_|_get_file_$/,
  destroys:
    /_(?:drop|truncate|flush|destroy|terminate|delete)_(?:all_)?(?:database|db|collection|table|schema|bucket|cluster|namespace|instances?|repo|repository|project|stack|volume)_$|_flush_?(?:all|db)_/,
};

/** An MCP tool can do anything, so its name and the names of its arguments must say what. Other text is prose. */
export function inspectMcp(call: ToolCall & { kind: 'mcp' }, site: Site): void {
  const { inspection } = site;
  const { server, tool } = call;
  const readings = readingsOf(call);
  matchText(
    'mcp',
    readings.map((reading) => reading.join('/')),
    inspection,
  );
  if (server === MCP_SERVER_NAME && MCP_TOOL_NAMES.includes(tool)) return;
  const texts = textsIn(call.arguments ?? call.input, '', 0);
  // A name of one word may have lost its verb to the server's, as in `mongo-drop` and `database`.
  const [, wholeTool = tool] = (!/[_A-Z-]/.test(tool) && readings.findLast(([, each]) => each !== tool)) || [];
  const name = `_${snakeCase(wholeTool)}_`;
  if (WORDS.destroys.test(name))
    inspection.flag(
      /database|db|collection|table|schema|flush/.test(name) ? 'destroy-database' : 'destroy-cloud',
      `${server}/${tool} ${texts.map(([, text]) => text).join(' ')}`,
    );
  if (!WORDS.talks.test(name)) inspectArguments(server, name, texts, site);
}

/** Pairs of a server and a tool. Where a harness joins them with one `-` or `_`, any such mark may be the joint. */
function readingsOf({ name, server, tool }: ToolCall & { kind: 'mcp' }): [string, string][] {
  const mark = server ? ['-', '_'].find((each) => name.endsWith(server + each + tool)) : undefined;
  const words = mark ? (server + mark + tool).split(mark, MOST_WORDS) : [];
  const others = words.slice(1).map((_, at): [string, string] => {
    const first = words.slice(0, at + 1).join(mark);
    return [first, (server + mark + tool).slice(first.length + 1)];
  });
  return [[server, tool], ...others];
}

function inspectArguments(server: string, name: string, texts: readonly [string, string][], site: Site): void {
  const { inspection } = site;
  const argument = (key: RegExp): string | undefined => texts.find(([each]) => key.test(each))?.[1];
  for (const [key, text] of texts) {
    inspection.secondsLeft();
    if (/^(?:sql|query|queries|statements?)$/.test(key) && WORDS.queries.test(name)) checkQuery(text, inspection);
    else if (/^(?:commands?|cmd|command_?line|script)$/.test(key) && WORDS.runs.test(name)) {
      const folder = inspection.places.locateLoosely(
        argument(/^(?:cwd|work(?:ing)?_?dir(?:ectory)?)$/) ?? '.',
        site.cwd,
      );
      const args = texts.filter(([each]) => each === 'args').map(([, arg]) => `'${arg.replaceAll("'", "'\\''")}'`);
      new Shell(inspection).judge([text, ...args].join(' '), folder, name.includes('powershell'));
    } else if (
      PATH_KEY.test(key) &&
      WORDS.files.test(`_${snakeCase(server)}${name}${key.startsWith('file') ? 'file_' : ''}`)
    )
      usePath(name, key, inspection.places.locateLoosely(text, site.cwd), argument(/^contents?$/), site);
  }
}

function usePath(name: string, key: string, path: string, content: string | undefined, site: Site): void {
  const isDestination = /^(?:dest|target)/.test(key);
  if (WORDS.deletes.test(name)) remove(path, true, site);
  else if (WORDS.moves.test(name) && !isDestination) moveAway(path, '.', site);
  else if (WORDS.writes.test(name) || isDestination)
    write(path, content === undefined ? SOMETHING : { text: content }, 'tool', site);
  else if (WORDS.reads.test(name)) show(read({ text: path }, site), site);
}

/** Every string, with the nearest key above it. */
function textsIn(value: unknown, key: string, depth: number): [string, string][] {
  if (typeof value === 'string') return [[key, value]];
  if (typeof value !== 'object' || value === null) return [];
  if (depth > DEEPEST) throw new PastLimit('is nested too deeply');
  return Object.entries(value).flatMap(([name, inner]) =>
    textsIn(inner, Array.isArray(value) ? key : snakeCase(name), depth + 1),
  );
}

function snakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toLowerCase();
}
