// Programs that run another.
import { concatenated, fieldsOf, NOTHING, UNKNOWN, type Value } from '../../core/shell/value';
import { type Invocation, named, Options, type Program, type Programs } from './invocation';

interface Wrapper {
  /** Its options that take a value. */
  readonly valued?: string;
  /** How many operands come before the command. */
  readonly skips?: number;
  /** Its options that name the folder to run in, that hold a script, and with which it runs nothing. */
  readonly folder?: string;
  readonly script?: string;
  readonly idle?: string;
}

export function wrapper({ valued = '', skips = 0, folder = '', script = '', idle = '' }: Wrapper): Program {
  return (run) => {
    const all = `${valued} ${folder} ${script}`;
    const own = new Options(run.args, all, true);
    const options = skips > 0 ? new Options(own.operands.slice(skips), all, true) : own;
    if (options.has(idle)) return undefined;
    const entered = options.value(folder);
    const cwd = entered && run.inspection.places.locate(entered.text, run.cwd);
    const source = own.value(script) ?? options.value(script);
    if (source) return run.script(concatenated([source, ...options.operands], ' '), { cwd });
    const found = options.operands.findIndex(({ text }) => !/^(?:\w+=|-$)/.test(text));
    const first = found < 0 ? options.operands.length : found;
    const variables = options.operands.slice(0, first).map(variableOf);
    if (found >= 0) return run.start(options.operands.slice(first), { cwd, variables });
    if (run.program === 'env') return { text: UNKNOWN, marks: { environment: 'the environment' } };
    return run.input && run.script(run.input, { input: undefined });
  };
}

function variableOf(word: Value): [string, Value] {
  const end = word.text.indexOf('=');
  return [word.text.slice(0, end), { ...word, text: word.text.slice(end + 1) }];
}

/** One that wraps only under a subcommand, such as `poetry run`. */
export function under(subcommands: string, inner: Program, valued = ''): Program {
  return (run) => {
    const [subcommand, ...args] = new Options(run.args, valued, true).operands;
    return subcommands.split(' ').includes(subcommand?.text ?? '') ? inner({ ...run, args }) : undefined;
  };
}

/** One that joins its operands and hands them to a shell. */
const joining =
  (valued: string): Program =>
  (run) =>
    run.script(concatenated(new Options(run.args, valued, true).operands, ' '));

function eachAsScript(run: Invocation): Value {
  return concatenated(new Options(run.args, '-n -c -p --names -t -s').operands.map((source) => run.script(source)));
}

export const WRAPPERS: Programs = {
  ...named(
    'sudo doas pkexec run0 gsudo',
    wrapper({ valued: '-u -g -h -p -C -r -t -T -U --user --group', folder: '-D --chdir', idle: '-l -v' }),
  ),
  ...named('env cross-env', wrapper({ valued: '-u --unset', folder: '-C --chdir', script: '-S --split-string' })),
  ...named(
    'nohup builtin setsid busybox toybox unbuffer caffeinate chronic noglob winpty xvfb-run shx torsocks proxychains',
    wrapper({}),
  ),
  ...named('nice ionice stdbuf exec', wrapper({ valued: '-n -c -o -e -i -a --adjustment' })),
  ...named('time strace ltrace', wrapper({ valued: '-o -e -s' })),
  ...named(
    'timeout gtimeout taskset chrt chroot gosu su-exec',
    wrapper({ valued: '-s -k --signal --kill-after', skips: 1 }),
  ),
  ...named('su runuser script flock', wrapper({ valued: '-s -w -u', script: '-c --command', skips: 1 })),
  ...named('dotenv env-cmd', wrapper({ valued: '-e -f -v -c' })),
  ...named(
    'poetry pipenv pdm hatch conda mamba micromamba pixi rye op doppler',
    under('run', wrapper({ valued: '-n -p --name --env-file' })),
  ),
  ...named('bundle asdf rbenv pyenv mise', under('exec', wrapper({}))),
  direnv: under('exec', wrapper({ skips: 1 })),
  command: wrapper({ idle: '-v -V' }),
  sshpass: wrapper({ valued: '-p -f -d -P' }),
  wsl: wrapper({ valued: '-d -u --distribution --user --cd' }),
  'nix-shell': wrapper({ valued: '-p', script: '--run --command' }),
  screen: wrapper({ valued: '-S' }),
  watch: joining('-n --interval'),
  concurrently: eachAsScript,
  tmux: under('new new-session new-window split-window send-keys send run-shell', joining('-s -t -n -c')),
  eval: (run) => run.script(concatenated(run.args, ' '), { isSameShell: true }),
  trap: (run) => run.script(run.args[0] ?? NOTHING),
  ...named('at batch', (run) => run.script(run.input ?? NOTHING, { input: undefined })),
  expect: (run) => {
    const spawned = /\bspawn ([^;\n]+)/.exec(concatenated([...run.args, run.input ?? NOTHING], ' ').text)?.[1];
    return run.start(fieldsOf({ text: spawned ?? '' }), { input: undefined });
  },
};
