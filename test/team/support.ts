import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { clientOf, useInstalled } from '../support/hooks';

export const PATIENT = { timeout: 30_000, interval: 100 };

export const skillText = (words) => `---\nname: release\ndescription: Cut a release.\n---\n${words}\n`;

/** A scratch home with a git identity, whose project has this address. */
export function useMember(name, address = 'git@git.example.com:acme/shop.git') {
  const sandbox = useInstalled();
  sandbox.write('.gitconfig', `[user]\nname = ${name}\nemail = ${name}@example.com\n`);
  sandbox.git(['init', '-q']);
  sandbox.git(['remote', 'add', 'origin', address]);
  const caller = { kind: 'user', folder: sandbox.project };
  const call = (method, params = {}) => clientOf(sandbox).call(method, { caller, env: sandbox.env, ...params });
  const publishSkill = (words, skill = 'release') =>
    call('teamPublish', { what: { path: sandbox.write(`work/${skill}/SKILL.md`, skillText(words)) } });
  return Object.assign(sandbox, { call, publishSkill });
}

export function bareRemote(sandbox, branch = 'trunk') {
  const remote = join(sandbox.root, 'shared.git');
  sandbox.git(['init', '-q', '--bare', '-b', branch, remote]);
  return remote;
}

/** Two members who have joined one empty remote. */
export async function useTeam(marks = {}) {
  const [one, two] = [useMember('One'), useMember('Two', 'https://git.example.com/Acme/shop')];
  const remote = bareRemote(one);
  await Promise.all([one, two].map((member) => member.call('teamJoin', { url: remote, ...marks })));
  return { one, two, remote };
}

/** Commits a tree that git's own commands would refuse to make. A value is a file's text, a folder, or `[mode, id or content]`. */
export function commitTree(sandbox, remote, tree) {
  const git = (args, input?) =>
    execFileSync('git', [`--git-dir=${remote}`, ...args], { env: sandbox.env, input, encoding: 'utf8' }).trim();
  const store = (type, input) => git(['hash-object', '-w', '--literally', '-t', type, '--stdin'], input);
  const ids = new Map();
  const entryOf = (value) => {
    if (Array.isArray(value)) return [value[0], value[0] === '160000' ? value[1] : store('blob', value[1])];
    if (!ids.has(value))
      ids.set(value, typeof value === 'string' ? ['100644', store('blob', value)] : ['40000', folder(value)]);
    return ids.get(value);
  };
  const folder = (entries) => {
    const pieces = Object.keys(entries)
      .sort()
      .flatMap((name) => {
        const [mode, id] = entryOf(entries[name]);
        return [Buffer.from(`${mode} ${name}\0`), Buffer.from(id, 'hex')];
      });
    return store('tree', Buffer.concat(pieces));
  };
  const parent = git(['for-each-ref', '--format=%(objectname)', 'refs/heads/trunk']);
  git([
    'update-ref',
    'refs/heads/trunk',
    git(['commit-tree', folder(tree), ...(parent ? ['-p', parent] : []), '-m', 'Edit']),
  ]);
}
