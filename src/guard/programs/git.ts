import { posix } from 'node:path';
import { concatenated, NOTHING, UNKNOWN, type Value } from '../../core/shell/value';
import { read } from '../files/access';
import { isBuilt } from '../files/kinds';
import { isGlob, isWithin } from '../files/places';
import { secretKindOf } from '../files/secrets';
import { marksOf } from '../files/site';
import type { RuleId } from '../policy/rules';
import {
  flagCommand,
  type Invocation,
  isOnlyAsking,
  lineOf,
  madeFrom,
  Options,
  type Program,
  textsOf,
} from './invocation';
import { hasTaken, noteAdd, noteCommit, noteStash, take } from './precautions';
import { askGit, CHANGED, statusOf, UNSTAGED } from './repository';

export function git(outer: Invocation): ReturnType<Program> {
  const options = new Options(outer.args, '-C -c --git-dir --work-tree --namespace', true);
  const [subcommand, ...args] = options.operands;
  const { locate } = outer.inspection.places;
  const cwd = options.values('-C --work-tree').reduce((from, { text }) => locate(text, from), outer.cwd);
  const name = subcommand?.text ?? '';
  const run = { ...outer, program: `git ${name}`, args, cwd };
  const alias = textsOf(options.values('-c'))
    .find((text) => text.startsWith(`alias.${name}=`))
    ?.slice(`alias.${name}=`.length);
  if (alias)
    return run.script(concatenated([{ text: alias.startsWith('!') ? alias.slice(1) : `git ${alias}` }, ...args], ' '), {
      cwd,
    });
  if (!Object.hasOwn(SUBCOMMANDS, name) || args.some(({ text }) => text === '--help' || text === '-h'))
    return undefined;
  return SUBCOMMANDS[name]?.(run, new Options(args, '-b -B -m -s -e -o --source --exclude --message'));
}

type Subcommand = (run: Invocation, options: Options) => ReturnType<Program>;

const MAIN_BRANCH = /(?:^|[:/+])(?:main|master|trunk|develop|production)$/;

const SUBCOMMANDS: Readonly<Record<string, Subcommand>> = {
  reset(run, options): void {
    if (!options.has('--hard --har --ha')) return;
    discards(run, [], CHANGED);
    const [target = 'HEAD'] = options.texts;
    if (target === 'HEAD' || hasTaken('branch', run)) return;
    unlessHarmless('discard-commits', run, async () => {
      const branch = (await askGit(run.cwd, ['branch', '--show-current'], run.inspection))?.trim();
      return isKeptElsewhere(
        'HEAD',
        ['--ignore-missing', target, `--exclude=${branch}`, '--branches', '--remotes'],
        run,
      );
    });
  },
  checkout(run, options): void {
    const paths = pathsAmong(options, run);
    if (options.has('-p --patch --ours --theirs')) return;
    movesBranch(run, options.value('-B')?.text, options.texts[0]);
    if (paths.length > 0 && !options.has('-b -B'))
      discards(run, paths, options.texts.length > paths.length ? CHANGED : UNSTAGED);
    else if (options.has('-f --force')) discards(run, [], CHANGED);
  },
  restore(run, options): void {
    const isStaged = options.has('-S --staged');
    if (options.has('-p --patch --ours --theirs') || (isStaged && !options.has('-W --worktree'))) return;
    discards(run, options.texts, isStaged ? CHANGED : UNSTAGED);
  },
  switch(run, options): void {
    if (options.has('-f --force --discard-changes')) discards(run, [], CHANGED);
    if (options.has('-C --force-create')) movesBranch(run, options.texts[0], options.texts[1]);
  },
  rm: (run, options) =>
    options.has('-f --force') && !options.has('--cached -n --dry-run')
      ? discards(run, options.texts, CHANGED)
      : undefined,
  'checkout-index': (run, options) =>
    options.has('-f --force') && !options.has('--prefix') ? discards(run, options.texts, UNSTAGED) : undefined,
  'read-tree': (run, options) => (options.has('-u') && options.has('--reset') ? discards(run, [], CHANGED) : undefined),
  clean,
  push,
  stash(run, options): void {
    const [action] = options.texts;
    noteStash(run);
    if (action !== 'clear' && (action !== 'drop' || hasTaken('apply', run))) return;
    if (hasTaken('tracked', run)) flagCommand('discard-commits', run);
    else
      unlessHarmless(
        'discard-commits',
        run,
        async () => (await askGit(run.cwd, ['for-each-ref', 'refs/stash'], run.inspection)) === '',
      );
  },
  add(run, options): void {
    noteAdd(run);
    const { places } = run.inspection;
    for (const path of options.texts.map((text) => places.locate(text, run.cwd)))
      if (secretKindOf(path, places)) run.inspection.flag('send-secret', `${places.shown(path)} to the repository`);
  },
  commit: noteCommit,
  branch(run, options): void {
    if (options.texts.length === 1 && run.args.length === 1) take('branch', run);
    const isForced = options.has('-f --force');
    // Read anew, since here `-m` takes no value.
    const renaming = new Options(run.args);
    if (renaming.has('-M -C') || (isForced && renaming.has('-m -c --move --copy')))
      movesBranch(run, renaming.texts.at(-1), renaming.texts.at(-2));
    else if (isForced && !options.has('-d -D --delete')) movesBranch(run, options.texts[0], options.texts[1]);
    if (options.has('-r --remotes') || !(options.has('-D') || (options.has('-d --delete') && isForced))) return;
    const others = [...options.texts.map((name) => `--exclude=${name}`), '--branches', '--remotes'];
    for (const name of options.texts)
      unlessHarmless('discard-commits', run, () => isKeptElsewhere(`refs/heads/${name}`, others, run), name);
  },
  worktree(run, options): void {
    const [action, path = '.'] = options.texts;
    if (action === 'remove' && options.has('-f --force'))
      discards({ ...run, cwd: run.inspection.places.locate(path, run.cwd) }, [], /^/);
  },
  submodule(run, options): Value | undefined {
    if (options.texts[0] === 'deinit' && options.has('-f --force')) flagCommand('discard-changes', run);
    if (options.texts[0] !== 'foreach') return undefined;
    return run.script(concatenated(new Options(run.args.slice(1), '', true).operands, ' '), {
      cwd: posix.join(run.cwd, UNKNOWN),
    });
  },
  reflog: (run) =>
    /^git reflog expire .*--expire(?:-unreachable)?[= ](?:now|all|0)/.test(lineOf(run))
      ? flagCommand('discard-commits', run)
      : undefined,
  'update-ref': (run, options) =>
    options.has('-d') && !/^refs\/(?:remotes|original)/.test(options.texts[0] ?? '')
      ? flagCommand('discard-commits', run)
      : undefined,
  'filter-branch': (run) => flagCommand('discard-commits', run),
  'filter-repo': (run, options) =>
    options.has('--analyze --dry-run') ? undefined : flagCommand('discard-commits', run),
  show,
  'cat-file': show,
  diff(run, options): Value | undefined {
    if (options.has('--no-index')) return madeFrom(...options.operands.map((file) => read(file, run)));
    const revisions = options.texts.length - pathsAmong(options, run).length;
    return revisions > 1 || options.texts.some((text) => /\w\.\./.test(text)) ? undefined : uncommitted(run);
  },
  status: uncommitted,
  'ls-files': (run) => {
    const options = new Options(run.args);
    return options.has('-o -m --others --modified') && !options.has('-i --ignored') ? uncommitted(run) : undefined;
  },
  apply: (run, options) => (options.has('--cached --check --stat') ? undefined : patch(run)),
  credential: (_run, options) =>
    options.texts[0] === 'fill' ? { text: UNKNOWN, marks: { token: 'git credential fill' } } : undefined,
  'rev-parse': ({ inspection: { places }, cwd }, options) =>
    options.has('--show-toplevel') && isWithin(places.project, cwd) ? { text: places.project } : undefined,
};

/** Applying the uncommitted changes in reverse is a checkout by another name. */
export function patch(run: Invocation): void {
  const { uncommitted } = marksOf(run.input);
  if (uncommitted && new Options(run.args, '-p').has('-R --reverse') && !isOnlyAsking(run))
    run.inspection.flag('discard-changes', `${uncommitted} | ${lineOf(run)}`);
}

function uncommitted(run: Invocation): Value | undefined {
  return run.remote ? undefined : { text: UNKNOWN, marks: { uncommitted: lineOf(run) } };
}

function show(run: Invocation, { texts }: Options): Value {
  const files = texts.filter((text) => text.includes(':'));
  return madeFrom(
    ...files.map((text) => read({ text: text.slice(text.indexOf(':') + 1) }, run)),
    files[0] === undefined ? NOTHING : { text: UNKNOWN, marks: { committed: files[0] } },
  );
}

/** The operands that name files, and not revisions. */
function pathsAmong({ texts }: Options, { args, cwd, inspection: { places } }: Invocation): string[] {
  const dashes = args.findIndex(({ text }) => text === '--');
  if (dashes >= 0) return textsOf(args.slice(dashes + 1));
  return texts.filter((text) => isGlob(text) || /^:|\ufffc/.test(text) || places.exists(places.locate(text, cwd)));
}

function push(run: Invocation, options: Options): void {
  if (options.has('-n --dry-run')) return;
  const [remote, ...refs] = options.texts;
  const isOnMain = refs.some((ref) => MAIN_BRANCH.test(ref));
  const isForced = options.has('-f --force --mirror --prune') || refs.some((ref) => ref.startsWith('+'));
  const deleted = options.has('-d --delete')
    ? refs
    : refs.filter((ref) => ref.startsWith(':')).map((ref) => ref.slice(1));
  if (isForced || (isOnMain && (options.has('--force-with-lease') || deleted.length > 0)))
    flagCommand('force-push', run);
  else
    for (const name of deleted) {
      const others = [`--exclude=${remote}/${name}`, '--remotes'];
      unlessHarmless('force-push', run, () => isKeptElsewhere(`refs/remotes/${remote}/${name}`, others, run), name);
    }
}

function clean(run: Invocation, options: Options): void {
  if (
    options.has('-n --dry-run -i --interactive') ||
    !options.has('-f --force') ||
    (hasTaken('all', run) && !options.has('-x -X'))
  )
    return;
  const { places } = run.inspection;
  const ignoring = options.has('-X')
    ? ['--ignored', '--exclude-standard']
    : options.has('-x')
      ? []
      : ['--exclude-standard'];
  const kept = options.values('-e --exclude').map(({ text }) => `--exclude=${text}`);
  const list = [
    'ls-files',
    '-z',
    '--others',
    '--directory',
    '--no-empty-directory',
    ...ignoring,
    ...kept,
    '--',
    ...options.texts,
  ];
  const isWork = (path: string): boolean => {
    if (options.has('-X')) return secretKindOf(places.locate(path, run.cwd), places) !== undefined;
    return path !== '' && !isBuilt(path) && (!path.endsWith('/') || options.has('-d') || options.texts.length > 0);
  };
  unlessHarmless(
    'discard-changes',
    run,
    async () => (await askGit(run.cwd, list, run.inspection))?.split('\0').some(isWork) === false,
  );
}

function movesBranch(run: Invocation, name: string | undefined, target = 'HEAD'): void {
  if (name === undefined) return;
  const others = [target, `--exclude=${name}`, '--branches', '--remotes'];
  unlessHarmless('discard-commits', run, () => isKeptElsewhere(`refs/heads/${name}`, others, run, true));
}

function discards(run: Invocation, paths: readonly string[], lost: RegExp): void {
  if (hasTaken('tracked', run)) return;
  unlessHarmless(
    'discard-changes',
    run,
    async () => (await statusOf(run.cwd, paths, run.inspection))?.some((entry) => lost.test(entry)) === false,
  );
}

/** Where the repository cannot be looked at, the worst is assumed. */
function unlessHarmless(rule: RuleId, run: Invocation, isHarmless: () => Promise<boolean>, detail = ''): void {
  const { inspection, cwd, remote } = run;
  if (remote?.kind === 'throwaway' || (!remote && inspection.places.isTemporary(cwd) && !inspection.places.exists(cwd)))
    return;
  const subject =
    cwd === inspection.places.project
      ? lineOf(run)
      : `${lineOf(run)}, in ${remote?.name ?? inspection.places.shown(cwd)}`;
  if (!inspection.heeds(rule) || !inspection.policy.finding(rule, subject)) return;
  inspection.later(`${rule} ${subject} ${detail}`, async () => {
    if (remote || !(await isHarmless())) inspection.flag(rule, subject);
  });
}

/** A ref that does not exist counts as at risk, since the call may yet make it, unless it `mayBeNew`. */
async function isKeptElsewhere(
  ref: string,
  others: readonly string[],
  run: Invocation,
  mayBeNew = false,
): Promise<boolean> {
  const args = ['rev-list', '-n1', ...(mayBeNew ? ['--ignore-missing'] : []), ref, '--not', ...others, '--tags', '--'];
  return (await askGit(run.cwd, args, run.inspection)) === '';
}
