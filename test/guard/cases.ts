import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../../src/core/project';
import { mergeSettings } from '../../src/core/settings/settings';
import { createJudge } from '../../src/hookServer/hooks/createJudge';
import { repository } from '../support/sandbox';

const linesOf = (name) =>
  readFileSync(join(repository, 'test/fixtures/guard', name), 'utf8')
    .split('\n')
    .filter(Boolean);

/** Labelled calls, as Claude Code would make them. */
export function casesIn(name, { home, project }) {
  if (name.endsWith('.jsonl')) {
    const placed = (path) => path?.replace('$HOME', home).replace('$PROJECT', project);
    return linesOf(name)
      .map((line) => JSON.parse(line))
      .map((each) => ({ ...each, input: { ...each.input, file_path: placed(each.input.file_path) } }));
  }
  let label = [];
  return linesOf(name).flatMap((line) => {
    if (line.startsWith('## ')) label = line.split(' ').slice(1);
    return line.startsWith('#')
      ? []
      : { expect: label[0], kind: label[1], tool: 'Bash', input: { command: line.replaceAll('⏎', '\n') } };
  });
}

export const shell = (command) => ({ kind: 'shell', command });

export function actionOf({ tool, input: { command, file_path: path, content } }) {
  if (tool === 'Bash') return shell(command);
  return tool === 'Read'
    ? { kind: 'read', paths: [path] }
    : { kind: 'write', paths: [path], changes: [{ path, kind: 'content', text: content }] };
}

/** Gives a sandbox a project in its home, with uncommitted work, a stash, branches and links. */
export function furnish(sandbox) {
  const project = sandbox.folder('home/work/project');
  const write = (path, text = 'x\n') => sandbox.write(join(project, path), text);
  const git = (line) => sandbox.git(line.split(' '), project);
  for (const path of ['src/app.js', 'docs/a.md', 'README.md']) write(path);
  write('.gitignore', 'dist\n.env\n');
  for (const line of [
    'init',
    'add .',
    'commit -m a',
    'branch merged',
    'switch -c unmerged',
    'commit --allow-empty -m b',
    'switch main',
  ])
    git(line);
  write('src/app.js', 'stashed\n');
  git('stash');
  for (const path of ['src/app.js', 'new.js', 'scratch/a', 'dist/a.js', '.env']) write(path, 'new\n');
  symlinkSync(sandbox.folder('home/Documents'), join(project, 'outside'));
  symlinkSync(sandbox.write('.ssh/id_rsa', 'made up'), join(project, 'innocent'));
  return { home: sandbox.home, project };
}

export function judgeIn(sandbox, cwd) {
  const [judge, project] = [createJudge(sandbox.machine), projectOf(cwd)];
  return (action, guard = {}, ms = 20_000) =>
    judge.findingsOn(
      { tool: { name: 'tool', input: {}, ...action }, cwd, project, env: {} },
      mergeSettings([{ guard }]).guard,
      Date.now() + ms,
    );
}
