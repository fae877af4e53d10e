import { chmodSync, existsSync, readdirSync, renameSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { processStamp } from '../../src/core/processes/processes';
import { normalizedAddress } from '../../src/core/remoteAddress';
import { checkedUrl, withoutCredentials } from '../../src/team/address';
import { runGit } from '../../src/team/git';
import { checkPaths } from '../../src/team/layout';
import { killHub } from '../relay/support';
import { sessionIn } from '../support/hooks';
import { bareRemote, commitTree, PATIENT, useMember, useTeam } from './support';

function script(sandbox, name, lines) {
  const file = sandbox.write(name, `#!/bin/sh\n${lines}\n`);
  chmodSync(file, 0o700);
  return file;
}

/** Stands in for ssh: it serves the local path, or hangs once there is a file named `hang`. */
function standInSsh(member) {
  const hang = `if [ -e ~/hang ]; then sleep 600 & echo "$! $SSH_AUTH_SOCK" > ~/hanging; wait; fi`;
  member.git([
    'config',
    '--global',
    'core.sshCommand',
    script(member, 'ssh', `${hang}\nfor last; do :; done\nexec sh -c "$last"`),
  ]);
}

const hanging = (member) =>
  vi.waitFor(() => {
    const [, pid, socket] = /^(\d+) (.*)\n/.exec(member.read('hanging'));
    return { pid: Number(pid), socket };
  }, PATIENT);

test('a hanging remote holds up neither a session start nor an accept, and ends with the hub', async () => {
  const member = useMember('One');
  const remote = bareRemote(member);
  standInSsh(member);
  commitTree(member, remote, { skills: { release: { 'SKILL.md': 'Text' } } });
  await member.call('teamJoin', { url: `stand-in.invalid:${remote}` });
  member.write('hang', '');
  await sessionIn(member, { env: { SSH_AUTH_SOCK: '/made-up/agent' } }).start();
  const first = await hanging(member);
  expect([first.socket, !!processStamp(first.pid)]).toEqual(['/made-up/agent', true]);
  expect((await member.call('teamAccept', { name: 'release' })).assets[0].installed).toBeDefined();
  await vi.waitFor(async () => expect((await hanging(member)).pid).not.toBe(first.pid), PATIENT);
  const second = await hanging(member);
  await member.cli(['stop']);
  await vi.waitFor(() => expect([first, second].filter(({ pid }) => processStamp(pid))).toEqual([]), PATIENT);
  expect(member.hubFilesHolding('/made-up/agent')).toEqual([]);
});

test('a git that hangs ends with a hub that is killed', async () => {
  const member = useMember('One');
  standInSsh(member);
  await member.call('teamJoin', { url: `stand-in.invalid:${bareRemote(member)}` });
  member.write('hang', '');
  await sessionIn(member).start();
  const { pid } = await hanging(member);
  await killHub(member);
  await vi.waitFor(() => expect(processStamp(pid)).toBeUndefined(), PATIENT);
});

test('the time limit ends all that git started', async () => {
  const member = useMember('One');
  standInSsh(member);
  member.write('hang', '');
  const access = { env: member.env, seconds: 2, signal: new AbortController().signal };
  await expect(runGit(['ls-remote', 'stand-in.invalid:x'], access)).rejects.toThrow('no answer in 2 seconds');
  const { pid } = await hanging(member);
  await vi.waitFor(() => expect(processStamp(pid)).toBeUndefined(), PATIENT);
});

test('a pull with no news writes nothing, a switch holds back its kinds, and a dead remote shows only in the status', async () => {
  const { one, two, remote } = await useTeam();
  commitTree(one, remote, { agents: { 'critic.md': 'Text' }, skills: { release: { 'SKILL.md': 'Text' } } });
  const namesAfterStart = async (member, variable) => {
    await sessionIn(member, { env: { [variable]: '1' } }).start();
    await vi.waitFor(async () => expect((await member.call('teamStatus')).assets).not.toEqual([]), PATIENT);
    return (await member.call('teamStatus')).assets.map(({ name }) => name);
  };
  expect(await namesAfterStart(one, 'HARNESS_HUB_AUTOPULL_DISABLED')).toEqual(['critic']);
  expect(await namesAfterStart(two, 'HARNESS_HUB_ASSET_AUTOPULL_DISABLED')).toEqual(['release']);

  await two.call('teamPull');
  const files = [
    'state/team.json',
    ...readdirSync(join(two.paths.root, 'team'), { recursive: true }).map((name) => `team/${name}`),
  ];
  const stamps = () => files.map((file) => statSync(join(two.paths.root, file)).ctimeMs);
  const before = stamps();
  await two.call('teamPull');
  expect(stamps()).toEqual(before);

  renameSync(remote, `${remote}.gone`);
  await two.cli(['stop']);
  await sessionIn(two).start();
  await vi.waitFor(
    async () => expect((await two.call('teamStatus')).remotes[0].failure).toContain('Git failed'),
    PATIENT,
  );
  expect((await two.cli(['team', 'pull'])).code).toBe(1);
});

test('a remote that wants a password fails with no prompt, and the credentials in its address show nowhere', async () => {
  const member = useMember('One');
  const server = createServer((_, response) =>
    response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="x"' }).end(),
  );
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => server.close());
  const askpass = script(member, 'askpass', 'touch ~/asked');
  member.git(['config', '--global', 'core.askPass', askpass]);
  const url = `http://swordfish@127.0.0.1:${server.address().port}/x.git`;
  const { code, stderr } = await member.cli(['team', 'join', url], {
    env: { GIT_ASKPASS: askpass, SSH_ASKPASS: askpass },
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining('prompts disabled')]);
  expect(stderr).not.toContain('swordfish');
  expect([existsSync(join(member.home, 'asked')), member.hubFilesHolding('swordfish')]).toEqual([false, []]);
});

test('addresses: forms of one repository agree, credentials go, and options and commands are refused', () => {
  const forms = ['git@example.com:a/b.git', 'ssh://git@example.com:22/a/b', 'https://u:p@Example.com/A/b.git/'];
  expect(new Set(forms.map(normalizedAddress))).toEqual(new Set(['example.com/a/b']));
  expect(normalizedAddress('git@ssh.dev.azure.com:v3/o/p/r')).toBe(
    normalizedAddress('https://o@dev.azure.com/o/p/_git/r'),
  );
  expect(withoutCredentials("at 'https://u:p/w@d@example.com/a?token=1'")).toBe("at 'https://example.com/a'");
  for (const url of ['--upload-pack=x', 'ext::sh -c x', 'ssh://-oProxyCommand=x/y', 'a\nb'])
    expect(() => checkedUrl(url, '/')).toThrow(/dash|refused|control/);
});

test('no path that passes the check leaves its folder', () => {
  const name = fc.constantFrom('..', '.', '', 'a', 'b.md', '..\\a', 'C:', '.. ');
  fc.assert(
    fc.property(fc.array(name, { minLength: 1, maxLength: 4 }), (names) => {
      const check = expect(() => checkPaths([names.join('/')]));
      if (names.every((each) => each === 'a' || each === 'b.md')) check.not.toThrow();
      else check.toThrow('not safe');
    }),
  );
});

test("a remote whose HEAD names no branch is read and written on the one it has, even after a killed git's lock", async () => {
  const member = useMember('One');
  const remote = bareRemote(member, 'never-pushed');
  commitTree(member, remote, { agents: { 'critic.md': 'Text' } });
  expect((await member.call('teamJoin', { url: remote })).assets).toMatchObject([{ name: 'critic' }]);
  const clones = join(member.paths.root, 'team/remotes');
  for (const name of ['incoming', 'outgoing'])
    member.write(join(clones, readdirSync(clones)[0], `refs/harness-hub/${name}.lock`), '');
  expect((await member.publishSkill('Go')).remotes[0].failure).toBeUndefined();
  expect(member.git(['for-each-ref', '--format=%(refname)'], remote)).toBe('refs/heads/trunk\n');
});

test('sessions that start soon after one another share one pull, and with no team nothing is written', async () => {
  const member = useMember('One');
  await sessionIn(member).start();
  expect(await member.json(['team', 'status'])).toEqual({ remotes: [], assets: [] });
  expect(existsSync(join(member.paths.root, 'team'))).toBe(false);

  const remote = bareRemote(member);
  await member.call('teamJoin', { url: remote });
  commitTree(member, remote, { agents: { 'first.md': 'Text' } });
  const names = async () => (await member.call('teamStatus')).assets.map(({ name }) => name);
  await sessionIn(member).start();
  await vi.waitFor(async () => expect(await names()).toEqual(['first']), PATIENT);
  commitTree(member, remote, { agents: { 'second.md': 'Text' } });
  for (const id of ['a', 'b', 'c']) await sessionIn(member, { id }).start();
  expect((await member.json(['team', 'status'])).assets).toMatchObject([{ name: 'first' }]);
});

test('a publish is signed where git is set to sign, by a program that may prompt, and else sends nothing', async () => {
  const member = useMember('One');
  const remote = bareRemote(member);
  await member.call('teamJoin', { url: remote });
  const signing = String.raw`cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo "signed on $GPG_TTY"`;
  member.git(['config', '--global', 'commit.gpgSign', 'yes']);
  member.git(['config', '--global', 'gpg.program', script(member, 'gpg', `[ "$GPG_TTY" ] || exit 2\n${signing}`)]);
  await expect(member.publishSkill('Tag it.')).rejects.toThrow('could not be signed');
  expect(member.git(['for-each-ref'], remote)).toBe('');

  member.env.GPG_TTY = 'a-terminal';
  for (const words of ['Tag it.', 'Tag it twice.']) await member.publishSkill(words);
  const commit = member.git(['cat-file', 'commit', 'trunk'], remote);
  expect(commit).toMatch(/\nparent .*\nauthor One .*gpgsig signed on a-terminal\n\nPublish the skill release\n$/s);
});
