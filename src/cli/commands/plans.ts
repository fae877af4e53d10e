import { createTwoFilesPatch } from 'diff';
import type { Change, Plan } from '../../connectors/report';
import { redact } from '../../core/text/redact';
import { oneLine } from '../../core/text/text';

export interface ChangeOptions {
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

/** A plan for `--json`. It holds diffs and not whole files, which may be large and hold the user's keys. */
export function planAsData({ changes, notes }: Plan): object {
  return {
    changes: changes.map((change) => ({
      kind: change.kind,
      path: change.path,
      action: actionOf(change),
      diff: diffOf(change),
    })),
    notes,
  };
}

export function printPlan(headline: string, { changes, notes }: Plan, { dryRun }: ChangeOptions): void {
  console.log(headline);
  for (const change of changes) console.log(dryRun ? diffOf(change) : `  ${actionOf(change)}d ${oneLine(change.path)}`);
  for (const note of notes) console.log(`  Note: ${oneLine(note)}`);
}

function actionOf({ before, after }: Change): 'create' | 'change' | 'remove' {
  if (before === undefined) return 'create';
  return after === undefined ? 'remove' : 'change';
}

function diffOf({ kind, path, before, after }: Change): string {
  const name = (side: string | undefined): string => (side === undefined ? '/dev/null' : path);
  const text = (side: string | undefined): string => (kind === 'link' && side ? `link to ${side}\n` : (side ?? ''));
  const patch = createTwoFilesPatch(name(before), name(after), text(before), text(after), undefined, undefined, {
    context: 3,
  });
  const diff = patch.slice(patch.search(/^--- /m));
  // The lines around our entry are often another server's keys. Markdown is shown for review, so nothing in it is hidden.
  const shown = path.endsWith('.md') ? diff : redact(diff);
  // A file's own control characters must not steer the terminal.
  return shown.replace(/(?![\t\n]|\r\n)\p{Cc}/gu, '\ufffd');
}
