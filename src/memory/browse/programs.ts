import { posix } from 'node:path';
import picomatch from 'picomatch';
import { oneLine } from '../../core/text/text';
import { matchInTime, Unmodelled } from './failures';
import { grepOf } from './grep';
import { optionsOf } from './options';
import { shown, type Tree } from './tree';

/** What a program is given. */
interface Invocation {
  readonly program: string;
  readonly args: readonly string[];
  /** The lines piped into it. */
  readonly input?: readonly string[];
  readonly tree: Tree;
  /** The tree's paths for these operands, with globs expanded. With none, the working folder. */
  pathsOf(operands: readonly string[]): Promise<string[]>;
}

type Program = (invocation: Invocation) => Promise<readonly string[]>;

const MOST_FILES = 300;

/** Our stand-ins for the programs that agents read files with. Each gives the lines that it prints. */
export const PROGRAMS: ReadonlyMap<string, Program> = new Map(
  Object.entries({
    cat,
    head: ends,
    tail: ends,
    sed,
    wc,
    sort,
    ls,
    find,
    grep,
    egrep: grep,
    fgrep: grep,
    rg: grep,
    cd,
    tree: find,
    echo: async ({ args }) => [args.join(' ')],
    true: async () => [],
    '': async () => [],
  } satisfies Record<string, Program>),
);

async function cat(call: Invocation): Promise<readonly string[]> {
  const { operands, has } = optionsOf(call.args, 'n');
  return eachText(call, operands, (lines) => (has('n') ? lines.map((line, at) => `${at + 1}\t${line}`) : lines));
}

async function ends(call: Invocation): Promise<readonly string[]> {
  const args = call.args.map((arg, at) => (call.args[at - 1] === '-n' ? arg : arg.replace(/^-(?=\d+$)/, '-n')));
  const { operands, valuesOf } = optionsOf(args, 'n:');
  const [written = '10'] = valuesOf('n');
  if (!/^[+-]?\d+$/.test(written)) throw new Unmodelled('its count of lines is not a number');
  const count = Number(written);
  return eachText(call, operands, (lines) => {
    if (call.program === 'head') return lines.slice(0, count);
    return lines.slice(Math.max(0, written.startsWith('+') ? count - 1 : lines.length - Math.abs(count)));
  });
}

async function sed(call: Invocation): Promise<readonly string[]> {
  const { operands, has } = optionsOf(call.args, 'n');
  const [, first, last = first] = /^([1-9]\d*)(?:,(\d+|\$))?p$/.exec(operands[0] ?? '') ?? [];
  if (!first || !has('n')) throw new Unmodelled("it uses sed for more than -n '1,20p'");
  return eachText(call, operands.slice(1), (lines) => lines.slice(Number(first) - 1, Number(last) || undefined));
}

async function wc(call: Invocation): Promise<readonly string[]> {
  const { operands, has } = optionsOf(call.args, 'l');
  if (!has('l')) throw new Unmodelled('it uses wc for more than -l');
  return eachText(call, operands, (lines) => [String(lines.length)]);
}

async function sort(call: Invocation): Promise<readonly string[]> {
  const { operands, has } = optionsOf(call.args, 'r');
  return eachText(call, operands, (lines) => (has('r') ? lines.toSorted().reverse() : lines.toSorted()));
}

async function cd({ args, pathsOf, tree }: Invocation): Promise<string[]> {
  tree.remarks.add("A cd lasts for this command only. The shell's own folder has not changed.");
  await pathsOf(args).catch((error) => {
    // It may lead outside, on the way to the memory folder.
    if (!(error instanceof Unmodelled)) throw error;
  });
  return [];
}

async function ls({ args, pathsOf, tree }: Invocation): Promise<string[]> {
  const { operands, has } = optionsOf(args, 'laAh1FptrRd');
  const paths = await pathsOf(operands);
  const depth = has('d') ? 0 : has('R') ? Infinity : 1;
  const listings = paths.map(async (path) => {
    if (!tree.isFolder(path) || depth === 0) return [shown(path)];
    const below = (await tree.walk(path, depth)).slice(1);
    const names = below.map((each) => `${posix.relative(`/${path}`, `/${each}`)}${tree.isFolder(each) ? '/' : ''}`);
    return [...(paths.length > 1 ? [`${shown(path)}:`] : []), ...(has('r') ? names.reverse() : names)];
  });
  return (await Promise.all(listings)).flat();
}

async function find({ args, pathsOf, tree }: Invocation): Promise<string[]> {
  const words = args.filter((arg) => arg !== '-print');
  const firstTest = [...words, '-'].findIndex((word) => /^[-!(]/.test(word));
  const tests: ((path: string) => boolean)[] = [];
  let depth = Infinity;
  for (let at = firstTest; at < words.length; at += 2) {
    const [test = '', value] = words.slice(at, at + 2);
    if (!value || !/^-(?:i?name|i?path|type|maxdepth)$/.test(test)) throw new Unmodelled(`it uses find with ${test}`);
    const matches = picomatch(value, { nocase: test[1] === 'i', bash: true, dot: true });
    if (test === '-maxdepth') depth = Number(value);
    else if (test === '-type') tests.push((path) => value === (tree.isFolder(path) ? 'd' : 'f'));
    else tests.push((path) => matches(test.endsWith('name') ? posix.basename(shown(path)) : shown(path)));
  }
  const starts = await pathsOf(words.slice(0, firstTest));
  const paths = (await Promise.all(starts.map((start) => tree.walk(start, depth)))).flat();
  return matchInTime(() => paths.filter((path) => tests.every((test) => test(path)))).map(shown);
}

async function grep(call: Invocation): Promise<readonly string[]> {
  const { program, args, input, tree } = call;
  if (args.includes('--files'))
    return find({ ...call, args: [...args.filter((arg) => arg !== '--files'), '-type', 'f'] });
  const { pattern, options, paths: operands, filter } = grepOf(program, args);
  if (input && operands.length === 0) return filter(input);
  const paths = await call.pathsOf(operands);
  const found: { path: string; line: string }[] = [];
  for (const path of atMost(paths)) {
    if (!tree.isFolder(path)) for (const line of filter(await tree.read(path))) found.push({ path, line });
    else if (options.has('v') || options.has('c')) throw new Unmodelled('it uses -v or -c on a folder');
    else found.push(...(await tree.search(pattern.replace(/\\[bdsw]/gi, ' '), path)));
  }
  if (options.has('l')) return [...new Set(found.map(({ path }) => shown(path)))];
  const isOneFile = paths.length === 1 && !paths.some((path) => tree.isFolder(path));
  if (isOneFile) return found.map(({ line }) => line);
  // The searches of several folders can find the same record.
  return [...new Set(found.map(({ path, line }) => `${shown(path)}: ${oneLine(line)}`))];
}

/** Works on the piped lines, or else on each file. A folder reads as its listing. */
async function eachText(
  call: Invocation,
  operands: readonly string[],
  work: (lines: readonly string[]) => readonly string[],
): Promise<readonly string[]> {
  const { input, tree } = call;
  if (input && operands.length === 0) return work(input);
  const paths = await call.pathsOf(operands);
  const outputs: (readonly string[])[] = [];
  for (const path of atMost(paths)) {
    if (paths.length > 1) outputs.push([`==> ${shown(path)} <==`]);
    outputs.push(work(tree.isFolder(path) ? (await tree.list(path)).map(shown) : await tree.read(path)));
  }
  return outputs.flat();
}

function atMost(paths: string[]): string[] {
  if (paths.length > MOST_FILES) throw new Unmodelled(`it reads more than ${MOST_FILES} files`);
  return paths;
}
