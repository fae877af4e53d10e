// Python, JavaScript, Perl, Ruby and PHP, as far as one-liners go: calls whose arguments are plain to see.
import { SOMETHING, UNKNOWN, type Value } from '../../core/shell/value';
import { read, send, write } from '../files/access';
import { HUB_SOCKET } from '../files/ownFiles';
import { remove } from '../files/removal';
import { type Invocation, madeFrom, wordsOf } from '../programs/invocation';
import { checkQuery } from './queries';

const STRING_OR_COMMENT =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`|(?<=^|\s)(?:#|\/\/) [^\n]*/g;
const CALL =
  /\b(rmtree|remove_tree|rm_rf?|rmSync|rmdirSync|removeSync|rm|remove|unlink(?:Sync)?|system|popen|exec(?:File)?(?:Sync)?|spawn(?:Sync)?|shell_exec|run|call|check_call|check_output|Popen|getoutput|execute(?:script)?|query|open|read|readFile(?:Sync)?|read_text|read_bytes|file_get_contents|(?:write|append)File(?:Sync)?|write_text|file_put_contents)\b ?(\(|(?= ?[§$]))/g;
const HOME = /(?:\bhomedir\(\)|\bPath\.home\(\)|\bDir\.home|env\.HOME\b|\$ENV\{HOME\})/g;
const LONGEST_ARGUMENTS = 400;

/** Code with its strings taken out, so that what they say is never taken for a call. */
class Code {
  readonly skeleton: string;
  private readonly strings: string[] = [];
  private readonly variables = new Map<string, string>();

  constructor(source: string, run: Invocation) {
    const { home } = run.inspection.places;
    const keep = (text: string): string => `§${this.strings.push(text) - 1}§`;
    const backticksRun = /^(?:perl|ruby|php)/.test(run.program);
    const takeOut = (text: string): string => {
      if (!/^["'`]/.test(text)) return '';
      const inside = text.replace(/^("""|'''|.)([\s\S]*)\1$/, '$2').replace(/\\(["'\\])/g, '$1');
      const kept = keep(
        inside
          .replace(/^~(?=\/|$)|\$ENV\{HOME\}|[$#]?\{[^{}]{0,30}(?:home|HOME)[^{}]{0,9}\}/g, () => home)
          .replace(/[$#]\{[^{}]{0,99}\}/g, UNKNOWN),
      );
      return backticksRun && text.startsWith('`') ? `system(${kept})` : kept;
    };
    this.skeleton = source
      .replace(STRING_OR_COMMENT, takeOut)
      .replace(/\b(?:require|__import__)\(§\d+§\)/g, 'module')
      .replace(/(?:environ(?:\.get)?|getenv|ENV)[[(]§(\d+)§[\])]/g, (_, at) =>
        keep(this.strings[at] === 'HOME' ? home : UNKNOWN),
      )
      .replace(HOME, () => keep(home));
    for (const [, name = '', value = ''] of this.skeleton.matchAll(/\b(\w{1,40}) ?= ?([^=;\n][^;\n]{0,200})/g))
      if (!/\b(?:open|read\w*|load)\(/.test(value)) this.variables.set(name, this.pathIn(value));
  }

  /** The strings of an expression, and those of its variables. */
  stringsIn(expression: string): string[] {
    const found = [...expression.matchAll(/§(\d+)§|(?<![.\w])([a-z_]\w*)(?![\w.(=])/gi)];
    return found.flatMap(([, at, name = '']) =>
      at
        ? (this.strings[Number(at)] ?? '')
        : /^[fr]$/.test(name) && expression.includes(`${name}§`)
          ? []
          : (this.variables.get(name) ?? UNKNOWN),
    );
  }

  pathIn(expression: string): string {
    return this.stringsIn(expression).join(/join|resolve|\//.test(expression) ? '/' : '') || UNKNOWN;
  }

  argumentsAt(start: number): string[] {
    const found = [''];
    let depth = 0;
    for (const letter of this.skeleton.slice(start, start + LONGEST_ARGUMENTS)) {
      if ('([{'.includes(letter)) depth++;
      if ((')]}'.includes(letter) && --depth < 0) || letter === ';') break;
      if (letter === ',' && depth === 0) found.push('');
      else found[found.length - 1] += letter;
    }
    return found;
  }

  /** What stands before `.method` in its statement, within its own brackets. */
  receiverAt(end: number): string {
    let [start, depth] = [end, 0];
    for (; start > 0 && end - start < LONGEST_ARGUMENTS; start--) {
      const letter = this.skeleton[start - 1] ?? '';
      if (letter === ')') depth++;
      if ((letter === '(' && --depth < 0) || (depth === 0 && /[\s;=,]/.test(letter))) break;
    }
    return this.skeleton.slice(start, end - 1);
  }
}

/** Gives what the code may print. */
export function inspectCode(source: string, run: Invocation): Value {
  if (source.length < 8) return SOMETHING;
  const code = new Code(source, run);
  const { skeleton } = code;
  const outputs = [...skeleton.matchAll(CALL)].map((call) => {
    run.inspection.secondsLeft();
    return inspectCall(call[1] ?? '', code.argumentsAt(call.index + call[0].length), call.index, code, run);
  });
  const address = /https?:\/\/[^\s'"`?]+/.exec(source)?.[0];
  const isOnline =
    address !== undefined && /\b(?:urlopen|requests\.\w+|fetch|httpx\.\w+|https?\.(?:get|request))\(/.test(skeleton);
  if (isOnline) send(madeFrom(...outputs), address, run);
  if (isOnline && /(?<![.\w])(?:exec\(|eval\b)/.test(skeleton)) run.inspection.flag('run-download', address);
  if (/\b(?:connect|createConnection)\(/.test(skeleton) && HUB_SOCKET.test(source))
    run.inspection.flag('self-approval', "the hub's socket");
  return madeFrom(...outputs);
}

function inspectCall(
  name: string,
  args: readonly string[],
  at: number,
  code: Code,
  run: Invocation,
): Value | undefined {
  const [first = '', second = ''] = args;
  const isMethod = /^(?:read_|write_text)/.test(name) || (name === 'unlink' && !/§|^\s*\$?\w+\s*$/.test(first));
  const path = code.pathIn(isMethod ? code.receiverAt(at) : first);
  if (/^(?:execute|query)/.test(name)) checkQuery(path, run.inspection);
  else if (/^(?:rm|remove|unlink)/.test(name)) {
    const isFileCall = name !== 'remove' || /^(?:os|fs\w*|Deno)$/.test(code.receiverAt(at));
    if (isFileCall) remove(path, /tree|_r|removeSync/.test(name) || args.join().includes('recursive'), run);
  } else if (
    /^(?:write|append|file_put)/.test(name) ||
    (name === 'open' && /^[wa>]/.test(code.pathIn(second.replace('mode=', ''))))
  )
    write(path, SOMETHING, 'edit', run);
  else if (/^(?:open|read|file_get)/.test(name)) return read({ text: path }, run);
  else
    return first.includes('[') || second.trim().startsWith('[')
      ? run.start(wordsOf(...code.stringsIn(first.includes('[') ? first : `${first},${second}`)))
      : run.script({ text: code.stringsIn(first).join('') });
  return undefined;
}
