import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { plural } from '../../core/text/text';
import type { Context } from '../context';
import type { Team } from '../team/team';
import { teamRows } from '../team/teamRows';
import { setContext } from '../ui/commands';
import { failureRow } from '../ui/rows';
import { Tree } from '../ui/tree';
import { serverRows } from './serverRows';

/** The user's own MCP servers and skills, and their teams' assets. */
export function createServersView({ monitor }: Context, team: Team): vscode.Disposable {
  const tree = new Tree('harnessHub.servers');
  const draw = (): void => {
    const { survey, failure } = monitor;
    tree.show([...teamRows(team), ...(failure ? [failureRow(failure)] : survey ? serverRows(survey) : [])]);
    // The editor compares these with paths of its own, whose drive letter is in lower case.
    const draftFolders = survey?.drafts.map(({ file }) => vscode.Uri.file(dirname(file)).fsPath);
    setContext('draftFolders', draftFolders);
    const value = team.pending.length;
    tree.view.badge = { value, tooltip: `${plural(value, 'team asset')} to review` };
  };
  return vscode.Disposable.from(tree, monitor.onDidChange(draw), team.onDidChange(draw));
}
