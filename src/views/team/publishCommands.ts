import { basename, dirname, isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { SKILL_FILE } from '../../connectors/skills/folders';
import { isInside, realPath } from '../../core/project';
import type { Publishable } from '../../core/team';
import { plural } from '../../core/text/text';
import type { Context } from '../context';
import { itemAmong, READ_SCHEME } from '../memory/items';
import { chooseDraft, settleDraft } from '../skills/draftCommands';
import { type Commands, uriAmong } from '../ui/commands';
import { explainNoRoot, restrictedRoots, trustedRoots } from '../ui/folders';
import { literal } from '../ui/literal';
import { inform, warn, withProgress } from '../ui/messages';
import type { Team } from './team';
import { chooseRemote, tellNotices } from './teamCommands';
import { KIND_WORDS, previewText } from './teamText';

export function publishCommands(context: Context, team: Team): Commands {
  return {
    publish: async (subjects) => {
      if (uriAmong(subjects, READ_SCHEME)) {
        const { folder, id } = itemAmong(subjects);
        return trustedRoots().includes(folder) ? publish(context, team, { note: id }, folder) : explainNoRoot();
      }
      const path = subjects.length === 0 ? await choosePath(context) : pathAmong(subjects);
      if (!path) return;
      if (isInRestrictedFolder(path)) return inform('Harness Hub publishes nothing from a folder until you trust it.');
      const isDraft = isInside(context.paths.drafts, path);
      const draft = isDraft && (await chooseDraft(context, [vscode.Uri.file(path).toString()]));
      if (isDraft && !draft) return;
      const file = draft ? (await settleDraft(context, draft)).file : path;
      await publish(context, team, { path: basename(file) === SKILL_FILE ? dirname(file) : file });
    },
  };
}

function pathAmong(subjects: readonly string[]): string | undefined {
  return subjects.find((subject) => isAbsolute(subject)) ?? uriAmong(subjects, 'file')?.fsPath;
}

async function choosePath({ monitor, wiring }: Context): Promise<string | undefined> {
  const open = uriAmong([], 'file')?.fsPath;
  const items = [
    ...(open ? [{ label: basename(open), description: 'the open file', path: open }] : []),
    ...(await wiring.call('drafts')).map(({ name, file }) => ({ label: name, description: 'draft', path: file })),
    ...(monitor.survey?.skills ?? []).map(({ name, folder }) => ({ label: name, description: 'skill', path: folder })),
  ].map((item) => ({ ...item, label: literal(item.label) }));
  if (items.length > 0)
    return (await vscode.window.showQuickPick(items, { placeHolder: 'Choose what to publish' }))?.path;
  inform('Open a skill, an agent definition, a command, a guard rule pack or a note first.');
  return undefined;
}

function isInRestrictedFolder(path: string): boolean {
  return restrictedRoots().some((root) => isInside(root, path) || isInside(root, realPath(path)));
}

async function publish({ documents }: Context, team: Team, what: Publishable, folder?: string): Promise<void> {
  const remote = (await chooseRemote(team))?.name;
  if (!remote) return;
  const preview = await team.call('teamPreview', { what, remote }, folder);
  const { kind, name, files, secrets, fingerprint } = preview;
  await documents.showPlain('Publish Preview', previewText(preview));
  const title = kind === 'note' ? 'this note' : `the ${KIND_WORDS[kind]} “${name}”`;
  if (secrets.length > 0) {
    const refusal = `Nothing was published: ${title} seems to hold ${plural(secrets.length, 'secret')}. The preview says where.`;
    return warn(refusal);
  }
  // A dialog would cover the preview.
  const question = `Publish ${title} to ${remote}? The scan of ${plural(files.length, 'file')} found no secret.`;
  if ((await vscode.window.showInformationMessage(literal(question), 'Publish', 'Cancel')) !== 'Publish') return;
  const report = await withProgress('Publishing', () =>
    team.call('teamPublish', { what, remote, fingerprint }, folder),
  );
  tellNotices(report, report.changed ? `Published ${title} to ${remote}.` : `${remote} has ${title} already.`);
}
