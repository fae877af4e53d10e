import * as vscode from 'vscode';
import type { TeamRemote, TeamReport } from '../../core/team';
import type { Commands } from '../ui/commands';
import { confirm, inform, mention, withProgress } from '../ui/messages';
import { pickOne } from '../ui/picks';
import type { Team } from './team';

const KINDS_OF_REMOTE = [
  { label: "A Team's Remote", detail: 'Gets only what you publish.', own: false },
  { label: 'My Own Remote', detail: 'Also carries all your notes between your machines.', own: true },
];
const TRUST_MEANS =
  'Whoever can push to it can then give your agents instructions and code, with no review. What waits now is accepted too.';

export function teamCommands(team: Team): Commands {
  return {
    joinTeam: () => join(team),
    pullTeam: async (subjects) => {
      if (!hasRemote(team)) return;
      const remote = team.status.remotes.find(({ name }) => subjects.includes(name))?.name;
      const report = await withProgress('Pulling', () => team.call('teamPull', { remote }));
      const failed = report.remotes.filter(({ name, failure }) => failure && name === (remote ?? name));
      if (failed.length > 0) throw new Error(failed.map(({ name, failure }) => `${name}: ${failure}`).join(' '));
      tellNotices(report, '');
      mention('Pulled from the team');
    },
    trustTeam: async ([name]) => {
      const remote = await chooseRemote(team, name);
      if (!remote) return;
      const isSure = remote.trusted
        ? await confirm(`Stop trusting ${remote.name}?`, ['Its changes will wait for your review.'], 'Stop Trusting')
        : await confirm(`Trust ${remote.name}?`, [remote.url, TRUST_MEANS], 'Trust');
      if (isSure) tellNotices(await team.call('teamTrust', { remote: remote.name, trusted: !remote.trusted }), '');
    },
    leaveTeam: async ([name]) => {
      const remote = await chooseRemote(team, name);
      const effect =
        "Its assets leave your harnesses, and teammates' notes your memory. What you published stays there.";
      if (!remote || !(await confirm(`Leave ${remote.name}?`, [effect], 'Leave'))) return;
      tellNotices(await team.call('teamLeave', { remote: remote.name }), `Left ${remote.name}.`);
    },
  };
}

export async function chooseRemote(team: Team, named?: string): Promise<TeamRemote | undefined> {
  const remotes = hasRemote(team) ? team.status.remotes.filter(({ name }) => name === (named ?? name)) : [];
  return pickOne('Choose a remote', remotes, ({ name, url }) => [name, url]);
}

export function tellNotices({ notices }: TeamReport, done: string): void {
  const text = [done, ...notices].join(' ').trim();
  if (text) inform(text);
}

function hasRemote({ status }: Team): boolean {
  if (status.remotes.length === 0) inform('Run Join Team first.');
  return status.remotes.length > 0;
}

async function join(team: Team): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'Join Team',
    prompt: 'The address of any git remote, an empty one too. Your own git and credentials are used.',
    placeHolder: 'git@example.com:team/skills.git',
    ignoreFocusOut: true,
  });
  const url = typed?.trim();
  const kind = url && (await vscode.window.showQuickPick(KINDS_OF_REMOTE, { placeHolder: 'Whose is it?' }));
  if (!kind) return;
  const effect = 'All your notes, personal ones too, are sent to it from now on. Anyone who can read it can read them.';
  if (kind.own && !(await confirm('Is this remote yours alone?', [effect], 'Send My Notes'))) return;
  const report = await withProgress('Joining', () => team.call('teamJoin', { url, own: kind.own }));
  await vscode.commands.executeCommand('harnessHub.servers.focus');
  tellNotices(report, '');
}
