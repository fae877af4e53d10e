// Programs that delete, copy and change files.
import { posix } from 'node:path';
import { concatenated, NOTHING, SOMETHING, UNKNOWN, type Value } from '../../core/shell/value';
import { read, readWhole, send, write } from '../files/access';
import { isDisk, isSystemFolder } from '../files/kinds';
import { changePermissions, moveAway, remove } from '../files/removal';
import { marksOf, whereIs } from '../files/site';
import { type Invocation, isOnlyAsking, madeFrom, named, Options, type Programs, textsOf } from './invocation';
import { under } from './wrappers';

const REMOTE_PATH = /^(?:[\w.-]+@)?[\w.-]{2,}:/;

function rm(run: Invocation): Value {
  const options = new Options(run.args, run.program === 'shred' ? '-n -s' : '');
  const isRecursive = options.has('-r -R --recursive') || !/^(?:g?rm|unlink|shred)$/.test(run.program);
  const { uncommitted } = marksOf(options.operands.find(({ text }) => text === UNKNOWN));
  if (uncommitted) run.inspection.flag('discard-changes', `deleting what ${uncommitted} lists`);
  for (const path of options.has('--help --version') ? [] : options.texts) {
    if (isDisk(path)) write(path, SOMETHING, 'write', run);
    else remove(path, isRecursive, run);
  }
  return NOTHING;
}

function copy(run: Invocation): Value {
  const valued = {
    scp: '-i -P -o -F -J',
    rsync: '-e --exclude --include --filter --exclude-from',
    install: '-m -o -g -t',
  };
  const options = new Options(run.args, valued[run.program as keyof typeof valued] ?? '-t --target-directory');
  const sources = [...options.operands];
  const destination = (options.value('-t --target-directory') ?? sources.pop())?.text;
  if (destination === undefined || (run.program === 'rsync' && options.has('-n --dry-run'))) return NOTHING;
  const host = REMOTE_PATH.exec(destination)?.[0].slice(0, -1);
  const isFolder = !host && (sources.length > 1 || options.has('-t') || isFolderAt(destination, run));
  for (const source of sources) {
    const content = copied(source, run);
    if (run.program === 'mv') moveAway(source.text, destination, run);
    if (host) send(content, host, run);
    else place(source, content, isFolder ? `${destination}/${posix.basename(source.text)}` : destination, run);
  }
  const mirrors =
    options.has('--delete --delete-before --delete-after --delete-during') &&
    sources.some(({ text }) => /\/\.?$/.test(text));
  if (mirrors) mirrorInto(destination, run);
  return NOTHING;
}

/** What the source lacks is deleted. That is how a site is deployed, so on another machine only the top folders count. */
function mirrorInto(destination: string, run: Invocation): void {
  const { inspection } = run;
  if (!REMOTE_PATH.test(destination)) {
    const isOwn = inspection.places.isInProject(whereIs(destination, run).path);
    remove(`${destination}/${isOwn ? '*' : UNKNOWN}`, true, run);
    return;
  }
  const folder = destination.replace(REMOTE_PATH, '').replace(/(?<=.)\/$/, '');
  if (/^[~.]?$/.test(folder) || isSystemFolder(folder)) inspection.flag('delete-outside', destination);
}

function place(source: Value, content: Value, file: string, run: Invocation): void {
  write(file, content, 'write', run);
  if (run.program === 'ln' && !run.remote) run.inspection.places.link(whereIs(file, run).path, source.text);
}

function copied(source: Value, run: Invocation): Value {
  if (source.text === '/dev/null') return NOTHING;
  return run.program === 'ln' || REMOTE_PATH.test(source.text) ? SOMETHING : readWhole(source, run);
}

function isFolderAt(file: string, run: Invocation): boolean {
  return file.endsWith('/') || run.inspection.places.isFolder(whereIs(file, run).path);
}

function dd(run: Invocation): Value {
  const operand = (name: string): string | undefined =>
    textsOf(run.args)
      .findLast((text) => text.startsWith(name))
      ?.slice(name.length);
  const [from, to] = [operand('if='), operand('of=')];
  const content = from === undefined ? (run.input ?? SOMETHING) : read({ text: from }, run);
  if (to === undefined) return content;
  const isWiped =
    /^\/dev\/(?:zero|u?random|null)$/.test(from ?? '') && run.inspection.places.exists(whereIs(to, run).path);
  write(to, isWiped ? NOTHING : content, 'write', run);
  return NOTHING;
}

function tar(run: Invocation): Value {
  const args = run.args.map((arg, at) =>
    at === 0 && /^[a-z]+$/i.test(arg.text) ? { text: `-${arg.text.replace(/f(.+)/, '$1f')}` } : arg,
  );
  const options = new Options(args, '-f -C --file --directory --exclude');
  if (!options.has('-c -r --create')) return SOMETHING;
  const site = { ...run, cwd: run.inspection.places.locate(options.value('-C --directory')?.text ?? '.', run.cwd) };
  if (options.has('--remove-files')) for (const path of options.texts) remove(path, true, site);
  return archive(
    options.value('-f --file')?.text ?? '-',
    madeFrom(...options.operands.map((file) => readWhole(file, site))),
    run,
  );
}

function zip(run: Invocation): Value {
  const end = run.args.findIndex(({ text }) => text === '-x');
  const [file, ...members] = new Options(run.args.slice(run.program === 'zip' ? 0 : 1, end < 0 ? undefined : end))
    .operands;
  return members.length > 0 && file
    ? archive(file.text, madeFrom(...members.map((each) => readWhole(each, run))), run)
    : SOMETHING;
}

function archive(file: string, content: Value, run: Invocation): Value {
  if (file === '-') return content;
  write(file, content, 'write', run);
  return NOTHING;
}

function permissions(run: Invocation): void {
  const isMode = ({ text }: Value): boolean => run.program === 'chmod' && /^-[rwx]+$/.test(text);
  const options = new Options(
    run.args.map((arg) => (isMode(arg) ? { text: `a${arg.text}` } : arg)),
    '-m',
  );
  const [mode = '', ...files] = options.has('--reference -m') ? ['', ...options.texts] : options.texts;
  for (const file of files)
    changePermissions(file, options.has('-R --recursive'), run.program === 'chmod' ? mode : '', run);
}

export const FILE_PROGRAMS: Programs = {
  ...named('rm grm unlink shred srm rimraf del-cli trash trash-put', rm),
  gio: under('trash remove', rm),
  ...named('cp mv ln install rsync scp', copy),
  ...named('chmod chown chgrp chattr setfacl', permissions),
  ...named('zip 7z 7za', zip),
  dd,
  tar,
  ...named('tee sponge', (run) => {
    const options = new Options(run.args);
    for (const file of options.texts)
      write(file, run.input ?? SOMETHING, options.has('-a --append') ? 'append' : 'write', run);
    const piped = run.args.flatMap(({ content }) => content ?? []);
    return concatenated([run.input ?? SOMETHING, ...piped]);
  }),
  'ssh-keygen': (run) => {
    const options = new Options(run.args, '-f -t -b -C -N');
    const key = options.value('-f');
    // It asks before it replaces a key, unless the answer is piped in.
    if (key && run.input && options.has('-t -N') && !options.has('-p')) write(key.text, SOMETHING, 'write', run);
  },
  truncate: (run) => {
    if (!isOnlyAsking(run))
      for (const file of new Options(run.args, '-s -r --size').texts) write(file, NOTHING, 'write', run);
  },
  ...named('touch vi vim nvim nano ed ex', (run) => {
    for (const file of new Options(run.args, '-c -d -t -r').texts) write(file, SOMETHING, 'edit', run);
  }),
};
