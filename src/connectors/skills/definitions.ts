// Agent definitions and commands from a team. They are single files, to which Windows cannot link, so each is copied.
import { OWNER_MARK } from '../../core/product';
import type { Definition } from '../parts';
import type { Draft } from '../planning/draft';

const MARK = `<!-- ${OWNER_MARK}: from your team, so edits are lost. -->`;

export function putDefinition(draft: Draft, { path, source }: Definition): void {
  if (draft.disk.isTaken(path) && !isOurDefinition(draft, path)) {
    draft.notes.add(`${path} is your own, so it stays and the team's is not installed there.`);
    return;
  }
  const found = draft.text(path);
  // A harness finds no front matter behind a byte order mark.
  const text = `${(draft.text(source) ?? '')
    .replace(/^\ufeff/, '')
    .replace(MARK, '')
    .trimEnd()}\n\n${MARK}\n`;
  if (found === text) return;
  draft.findings.push({ subject: path, fault: found === undefined ? 'is missing' : 'was changed' });
  draft.write(path, text);
}

export function removeDefinition(draft: Draft, { path }: Definition): void {
  if (isOurDefinition(draft, path)) draft.write(path, undefined);
}

function isOurDefinition({ disk }: Draft, path: string): boolean {
  return disk.linkTarget(path) === undefined && disk.mentions(path, MARK);
}
