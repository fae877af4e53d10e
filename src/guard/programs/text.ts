// Programs that print: their arguments, files or input.
import { posix } from 'node:path';
import { concatenated, isKnown, NOTHING, SOMETHING, UNKNOWN, type Value } from '../../core/shell/value';
import { read, write } from '../files/access';
import { isSecretVariable } from '../files/secrets';
import { marksOf } from '../files/site';
import { type Invocation, lineOf, madeFrom, named, Options, type Program, type Programs, textsOf } from './invocation';

function contentOf(files: readonly Value[], run: Invocation): Value {
  if (files.length === 0) return run.input ?? SOMETHING;
  return concatenated(files.map((file) => (file.text === '-' ? (run.input ?? SOMETHING) : read(file, run))));
}

/** Some of the lines: a listing stays one, of fewer files. */
function someOf(value: Value): Value {
  const items = value.items?.map((item) => item.replace(/(?<=^|\/)\*$/, UNKNOWN));
  return items ? { ...value, items, text: items.join('\n') } : madeFrom(value);
}

const filter =
  (valued: string): Program =>
  (run) =>
    someOf(contentOf(new Options(run.args, valued).operands, run));

function grep(run: Invocation): Value {
  const options = new Options(
    run.args,
    '-e -f -m -A -B -C -g -t -T --regexp --glob --iglob --type --include --exclude --exclude-dir --max-count',
  );
  const isPatternGiven = options.has('-e -f --regexp --files');
  const files = options.operands.slice(isPatternGiven ? 0 : 1);
  if (options.has('-q -c --quiet --count')) return SOMETHING;
  if (options.has('-l -L --files --files-with-matches'))
    return someOf({ ...SOMETHING, items: (files.length > 0 ? textsOf(files) : ['.']).map((file) => `${file}/*`) });
  const pattern = (options.value('-e --regexp') ?? options.operands[0])?.text ?? '';
  const picked = options.values('--include -g --glob').filter(({ text }) => !text.startsWith('!'));
  const content = contentOf([...files, ...picked], run);
  const showsOnlyNames = options.has('-o') && /^\^(?:\[[^.\]]{1,20}\][*+]?|\\w[*+])+=?$/.test(pattern);
  if (showsOnlyNames) return SOMETHING;
  const picksSecrets = marksOf(content).environment && !options.has('-v') && /token|secret|key|passw/i.test(pattern);
  return picksSecrets
    ? madeFrom(content, { text: UNKNOWN, marks: { token: `variables named like ${pattern}` } })
    : someOf(content);
}

function sed(run: Invocation): Value {
  const options = new Options(
    run.args.filter(({ text }) => text !== ''),
    '-e -f --expression',
  );
  const isScriptGiven = options.has('-e -f --expression');
  const files = options.operands.slice(isScriptGiven ? 0 : 1);
  if (options.has('-i --in-place') || run.args.some(({ text }) => text.startsWith('-i'))) {
    for (const { text } of files) write(text, SOMETHING, 'edit', run);
    return NOTHING;
  }
  const content = contentOf(files, run);
  const hidesValues = run.args.some(({ text }) => /s([/|#])=\.[*+]\$?\1[^&\\]*$/.test(text.slice(0, 200)));
  return hidesValues ? SOMETHING : madeFrom(content);
}

function fields(run: Invocation): Value {
  const isAwk = run.program !== 'cut';
  const options = new Options(run.args, '-d -f -c -b -F -v');
  const content = contentOf(options.operands.slice(isAwk && !options.has('-f') ? 1 : 0), run);
  const code = isAwk ? (options.texts[0] ?? '') : '';
  for (const [, command = ''] of code.matchAll(/\bsystem\("([^"]*)"\)/g)) run.script({ text: command });
  const isFirst = isAwk ? /print \$1 ?\}/.test(code) && !/\$[02-9]/.test(code) : options.value('-f')?.text === '1';
  return isFirst && options.value('-d -F')?.text === '=' ? SOMETHING : madeFrom(content);
}

function coded(encoding: 'base64' | 'hex', decoding: string): Program {
  return (run) => {
    const options = new Options(run.args, '-w -l -c');
    const content = contentOf(options.operands, run);
    if (!options.has(decoding) || !isKnown(content.text)) return madeFrom(content);
    return { text: Buffer.from(content.text.replace(/\s/g, ''), encoding).toString() };
  };
}

function unescaped(text: string): string {
  return text.replace(
    /\\(?:([nt0])(?!\d)|x([\da-f]{2})|0?([0-7]{3}))/gi,
    (_, letter: string, hex: string, octal: string) =>
      letter
        ? letter === 't'
          ? '\t'
          : '\n'
        : String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8)),
  );
}

function echo({ args }: Invocation): Value {
  const flags = /^-[neE]+$/.test(args[0]?.text ?? '') ? args[0]?.text : undefined;
  const { text, marks } = concatenated(args.slice(flags ? 1 : 0), ' ');
  return { text: `${flags?.includes('e') ? unescaped(text) : text}\n`, marks };
}

function printf({ args: [format = NOTHING, ...args] }: Invocation): Value {
  const pieces = unescaped(format.text).split(/%[-\d.]{0,9}[a-z]/);
  const rounds = pieces.length > 1 ? Math.min(Math.ceil(args.length / (pieces.length - 1)), 1000) : 1;
  let next = 0;
  const round = (): Value[] =>
    pieces.flatMap((text, at) => (at > 0 ? [args[next++] ?? NOTHING, { text }] : [{ text, marks: format.marks }]));
  return concatenated(Array.from({ length: Math.max(rounds, 1) }, round).flat());
}

function ofPath(work: (path: string, run: Invocation) => string): Program {
  return (run) => {
    const path = new Options(run.args).texts[0] ?? UNKNOWN;
    return isKnown(path) ? { text: work(path, run) } : SOMETHING;
  };
}

const PRINTS_TOKEN =
  /^(?:gh auth token|gh auth status .*(?:-t|--show-token)|gcloud auth .*print-\w+-token|az account get-access-token|aws (?:configure (?:get \S*(?:secret|token)|export-credentials)|secretsmanager get-secret-value|ssm get-parameter.*--with-decryption)|az keyvault secret show|heroku auth:token|sops (?!.*(?:-i|--in-place|--output) )(?:-d|--decrypt|decrypt) |pass show (?!-c)|gcloud secrets versions access|security (?:find-\w+-password .*-[wg]|dump-keychain)|gpg .*--export-secret|vault (?:kv get|read)|op read|secret-tool lookup)/;

export const TEXT_PROGRAMS: Programs = {
  cat: (run) => contentOf(new Options(run.args).operands, run),
  ...named(
    'head tail less more bat batcat nl tac sort uniq strings od hexdump diff cmp comm paste column fold base32 zcat view vi vim nano',
    filter('-n -c -k'),
  ),
  ...named('grep egrep fgrep rg ag ack', grep),
  ...named('sed gsed', sed),
  ...named('cut awk gawk mawk', fields),
  ...named('jq yq', (run) => madeFrom(contentOf(new Options(run.args).operands.slice(1), run))),
  ...named('tr gzip gunzip envsubst', (run) => madeFrom(run.input)),
  ...named('wc sha1sum sha256sum sha512sum md5sum shasum cksum ssh-add', () => SOMETHING),
  ...named(': true false cd export set unset read local mkdir test [', () => NOTHING),
  base64: coded('base64', '-d -D --decode'),
  xxd: coded('hex', '-r'),
  rev: (run) => {
    const content = contentOf(run.args, run);
    return { ...content, text: [...content.text.trim()].reverse().join('') };
  },
  echo,
  printf,
  pwd: ({ cwd }) => ({ text: cwd }),
  whoami: ({ inspection }) => ({ text: posix.basename(inspection.places.home) }),
  which: ofPath((name) => `/usr/bin/${name}`),
  dirname: ofPath((path) => posix.dirname(path)),
  basename: ofPath((path) => posix.basename(path)),
  ...named(
    'realpath readlink',
    ofPath((path, { inspection: { places }, cwd }) => places.real(places.locate(path, cwd))),
  ),
  mktemp: ({ inspection }) => ({ text: `${inspection.places.temp}/tmp.${UNKNOWN}` }),
  printenv: ({ args: [name], inspection }) => {
    if (!name) return { text: UNKNOWN, marks: { environment: 'the environment' } };
    if (name.text === 'HOME') return { text: inspection.places.home };
    return isSecretVariable(name.text) ? { text: UNKNOWN, marks: { token: `$${name.text}` } } : SOMETHING;
  },
  ...named('gh gcloud az aws security gpg vault op secret-tool heroku sops pass', (run) => {
    const line = lineOf(run).slice(0, 500);
    return PRINTS_TOKEN.test(line) ? { text: UNKNOWN, marks: { token: line } } : undefined;
  }),
  openssl: (run) => {
    const input = new Options(run.args, '-in').value('-in');
    return input &&
      /^(?:base64|enc|rsa|pkey|ec)$/.test(run.args[0]?.text ?? '') &&
      !/-(?:pubout|noout)/.test(lineOf(run))
      ? read(input, run)
      : undefined;
  },
};
