// Steps of a call after which a later one loses nothing, such as a stash before a reset.
import { isWithin } from '../files/places';
import type { Site } from '../files/site';
import { type Invocation, Options } from './invocation';

/** `all` and `tracked` say which work is safe. `staged` is all of it, once a commit follows. */
export type Precaution = 'all' | 'tracked' | 'staged' | 'branch' | 'apply';

/** With these, a step covers only a part of the work, or none. */
const PARTIAL = '-p --patch --interactive --dry-run --pathspec-from-file';

export function noteStash(run: Invocation): void {
  const options = new Options(run.args, '-m --message');
  const [action = 'push', ...rest] = options.texts;
  const isWhole = action === 'save' || (action === 'push' && rest.length === 0);
  if (isWhole && !options.has(`${PARTIAL} -k --keep-index -S --staged`))
    take(options.has('-u -a --include-untracked --all') ? 'all' : 'tracked', run);
  if (action === 'apply') take('apply', run);
  if (action === 'pop' || action === 'apply')
    for (const kind of ['all', 'tracked'] as const) run.inspection.precautions.delete(keyOf(kind, run));
}

export function noteAdd(run: Invocation): void {
  const options = new Options(run.args);
  const isWhole =
    options.texts.length === 0
      ? options.has('-A --all')
      : options.texts.includes(':/') || (options.texts.includes('.') && run.cwd === placeOf(run));
  if (isWhole && !options.has(`${PARTIAL} -i -n -u --update -N --intent-to-add`)) take('staged', run);
}

export function noteCommit(run: Invocation): void {
  const options = new Options(run.args, '-m -F -C -c --message --file --author --date --fixup --squash');
  if (options.has(PARTIAL) || options.operands.length > 0) return;
  if (hasTaken('staged', run)) take('all', run);
  else if (options.has('-a --all')) take('tracked', run);
}

export function take(precaution: Precaution, site: Site): void {
  site.inspection.precautions.add(keyOf(precaution, site));
}

export function hasTaken(precaution: Precaution, site: Site): boolean {
  const { precautions } = site.inspection;
  return precautions.has(keyOf(precaution, site)) || (precaution === 'tracked' && precautions.has(keyOf('all', site)));
}

function keyOf(precaution: Precaution, site: Site): string {
  return `${precaution} ${placeOf(site)}`;
}

function placeOf({ cwd, inspection: { places } }: Site): string {
  return isWithin(places.project, cwd) ? places.project : cwd;
}
