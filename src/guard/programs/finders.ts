// Programs that list files, and those that run a command on each item of a list.
import { concatenated, fieldsOf, NOTHING, SOMETHING, UNKNOWN, type Value } from '../../core/shell/value';
import { remove } from '../files/removal';
import { type Invocation, named, Options, type Programs, textsOf } from './invocation';

const NARROWING =
  /^-(?:i?(?:whole|l)?name|i?path|i?regex|[acm](?:time|min)|newer\w*|size|empty|user|perm|xtype|links|inum)$/;

function listing(items: readonly string[]): Value {
  return { text: items.join('\n'), items };
}

function find(run: Invocation): Value {
  const args = run.args.filter(({ text }, at) => at > 1 || !/^-[HLP]$/.test(text));
  const texts = textsOf(args);
  const end = texts.findIndex((text) => /^[-(!]/.test(text));
  const roots = texts.slice(0, end < 0 ? undefined : end);
  const found = foundBy(roots.length > 0 ? roots : ['.'], texts);
  const outputs: Value[] = [];
  for (let at = 0; at < texts.length; at++) {
    if (texts[at] === '-delete') for (const path of found) remove(path, true, run);
    if (!/^-(?:exec|ok)(?:dir)?$/.test(texts[at] ?? '')) continue;
    const start = ++at;
    while (at < texts.length && texts[at] !== ';' && texts[at] !== '+') at++;
    for (const text of found) outputs.push(run.start(filledIn(args.slice(start, at), '{}', { text })));
  }
  return outputs.length > 0 ? concatenated(outputs) : listing(found);
}

/** Paths that stand for what is found: all that is in a root, or some of it, with its name where that is given. */
function foundBy(roots: readonly string[], texts: readonly string[]): string[] {
  const isWanted = (at: number): boolean =>
    !/^(?:!|-not)$/.test(texts[at - 1] ?? '') && !(texts[at + 2] === '-prune' && texts[at + 3] === '-o');
  const tests = texts.flatMap((text, at) =>
    NARROWING.test(text) && isWanted(at) ? [[text, texts[at + 1] ?? '']] : [],
  );
  const names = tests.flatMap(([test = '', name = '']) => (/^-i?name$/.test(test) && name !== '*' ? name : []));
  const isAll = tests.every(([, value]) => value === '*') && !/-type l/.test(texts.join(' '));
  const tails = names.length > 0 ? names.map((name) => `${UNKNOWN}/${name}`) : [isAll ? '*' : UNKNOWN];
  return roots.flatMap((root) => tails.map((tail) => `${root}/${tail}`));
}

function filledIn(words: readonly Value[], placeholder: string, item: Value): Value[] {
  return words.map((word) =>
    word.text.includes(placeholder) ? { ...item, text: word.text.replaceAll(placeholder, () => item.text) } : word,
  );
}

function xargs(run: Invocation): Value {
  const options = new Options(run.args, '-I -n -P -L -d -s -E -a -j --max-args --max-procs --delimiter', true);
  const split = options.operands.findIndex(({ text }) => text === ':::');
  const words = split < 0 ? options.operands : options.operands.slice(0, split);
  if (words.length === 0) return run.input ?? NOTHING;
  const placeholder = options.value('-I')?.text ?? (words.some(({ text }) => text.includes('{}')) ? '{}' : undefined);
  const items =
    split < 0
      ? fieldsOf(run.input ?? SOMETHING, placeholder || options.has('-0') ? /[\n\0]/ : /\s+/)
      : options.operands.slice(split + 1);
  const start = (all: Value[]): Value =>
    run.program === 'parallel'
      ? run.script(concatenated(all, ' '), { input: undefined })
      : run.start(all, { input: undefined });
  return placeholder
    ? concatenated(items.map((item) => start(filledIn(words, placeholder, item))))
    : start([...words, ...items]);
}

function fd(run: Invocation): Value {
  const at = run.args.findIndex(({ text }) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(text));
  const options = new Options(run.args.slice(0, at < 0 ? undefined : at), '-e -t -E -d');
  const found = `${options.texts[1] ?? '.'}/${UNKNOWN}`;
  return at < 0 ? listing([found]) : run.start([...run.args.slice(at + 1), { text: found }]);
}

export const FINDERS: Programs = {
  ...named('find gfind', find),
  ...named('xargs parallel', xargs),
  ...named('fd fdfind', fd),
  ls: (run) => {
    const options = new Options(run.args);
    const paths = options.texts.filter((text) => options.has('-d') || text.includes('*'));
    return listing(options.operands.length === 0 ? ['*'] : paths.length > 0 ? paths : [UNKNOWN]);
  },
};
