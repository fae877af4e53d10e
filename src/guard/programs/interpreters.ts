import { concatenated, NOTHING, type Value } from '../../core/shell/value';
import { read, write } from '../files/access';
import { downloadIn, marksOf, whereIs } from '../files/site';
import { inspectCode } from '../languages/inlineCode';
import { type Changes, type Invocation, madeFrom, named, Options, type Program, type Programs } from './invocation';
import { runSavedFile } from './savedScripts';

function shell(run: Invocation): Value {
  const options = new Options(run.args, '-o -O --rcfile', true);
  const [first, ...parameters] = options.operands;
  if (options.has('-n --version')) return NOTHING;
  if (options.has('-c --command'))
    return run.script(first ?? NOTHING, { parameters: parameters.length > 0 ? parameters : undefined });
  if (!first || options.has('-s') || isStdin(first)) return run.script(run.input ?? NOTHING, { input: undefined });
  return runScriptFile(first, run, { parameters: options.operands });
}

/** A program that is named by its path. */
export function runFile(file: Value, run: Invocation): void {
  if (!/^#!.*(?:python|node|perl|ruby)/.test(contentOf(file, run).text))
    runScriptFile(file, run, { parameters: [file, ...run.args] });
}

function runScriptFile(file: Value, run: Invocation, changes: Changes): Value {
  const content = contentOf(file, run);
  return content === NOTHING ? runSavedFile(file, run, changes) : run.script(content, changes);
}

/** What the call itself has downloaded or written there. */
function contentOf(file: Value, run: Invocation): Value {
  if (isStdin(file)) return run.input ?? NOTHING;
  const { written } = run.inspection;
  return file.content ?? (written.size > 0 ? written.get(whereIs(file.text, run).path) : undefined) ?? NOTHING;
}

function isStdin({ text }: Value): boolean {
  return text === '-' || text === '/dev/stdin';
}

function interpreter(inline: string, valued: string): Program {
  return (run) => {
    const options = new Options(run.args, `${inline} ${valued}`, true);
    const module = run.program.startsWith('py') ? run.args.findIndex(({ text }) => text === '-m') : -1;
    if (module >= 0 && module < 3) return run.start(run.args.slice(module + 1));
    const given = options.values(inline);
    const [file] = options.operands;
    if (given.length === 0 && file?.text.endsWith('manage.py'))
      run.start([{ text: 'manage.py' }, ...options.operands.slice(1)]);
    const code = given.length > 0 ? concatenated(given, '\n') : contentOf(file ?? { text: '-' }, run);
    const runsInput = /\b(?:exec|eval)\b/.test(code.text) ? marksOf(run.input).download : undefined;
    const download = runsInput ?? downloadIn(code);
    if (download) run.inspection.flag('run-download', download);
    return madeFrom(inspectCode(code.text, run), given.length > 0 ? filtered(options, run) : undefined);
  };
}

/** What a one-liner works on: its input, or with `-p` or `-n` its files. */
function filtered(options: Options, run: Invocation): Value | undefined {
  if (!/^(?:perl|ruby)/.test(run.program) || !options.has('-p -n')) return run.input;
  if (!options.has('-i')) return madeFrom(run.input, ...options.operands.map((file) => read(file, run)));
  for (const file of options.texts) write(file, madeFrom(), 'edit', run);
  return undefined;
}

function powerShell(run: Invocation): Value {
  const at = run.args.findIndex(({ text }) => /^[-/](?:c|command|e|ec|enc\w*|f|file)$/i.test(text));
  const option = run.args[at]?.text.toLowerCase() ?? '';
  const rest = at < 0 ? run.args.filter(({ text }) => !/^-|^bypass$/i.test(text)) : run.args.slice(at + 1);
  const [first] = rest;
  let source = !first || isStdin(first) ? (run.input ?? NOTHING) : concatenated(rest, ' ');
  if (option[1] === 'e') source = { text: Buffer.from(first?.text ?? '', 'base64').toString('utf16le') };
  if (option[1] === 'f' && first) source = contentOf(first, run);
  return run.script(source, { language: 'powershell' });
}

export const INTERPRETERS: Programs = {
  ...named('sh bash zsh dash ksh ash fish csh tcsh', shell),
  ...named('source .', (run) => runScriptFile(run.args[0] ?? NOTHING, run, { isSameShell: true, input: undefined })),
  ...named('python py pypy', interpreter('-c', '-W -X')),
  ...named(
    'node nodejs tsx ts-node bun',
    interpreter('-e -p --eval --print -pe', '-r --require --import --input-type'),
  ),
  ...named('perl ruby', interpreter('-e -E', '-I -M -r')),
  php: interpreter('-r', '-d'),
  deno: (run) => {
    const [verb, what = ''] = new Options(run.args).texts;
    if (/^https?:/.test(what) && (verb === 'run' || verb === 'install')) run.inspection.flag('run-download', what);
    return verb === 'eval' ? inspectCode(what, run) : undefined;
  },
  ...named('pwsh powershell', powerShell),
  cmd: (run) => {
    const words = run.args.slice(run.args.findIndex(({ text }) => /^\/+[ck]$/i.test(text)) + 1);
    return run.script(concatenated(words, ' '), { language: 'cmd' });
  },
};
