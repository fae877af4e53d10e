import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { sessionIn } from '../support/hooks';
import { useSandbox } from '../support/useSandbox';
import { bareRemote, commitTree, PATIENT, skillText, useMember, useTeam } from './support';

const LINKED = '.claude/skills/release/SKILL.md';
const has = (member, path) => existsSync(join(member.home, path));

test('a published skill is pulled at a session start, reviewed, linked, rolled back and left', async () => {
  const { one, two } = await useTeam();
  await two.json(['connect', 'claude-code']);
  const folder = join(one.write('work/release/SKILL.md', skillText('First')), '..');
  expect(await one.json(['team', 'publish', folder])).toMatchObject({ published: true, changed: true });
  expect((await one.call('teamStatus')).assets[0].pending).toBeUndefined();

  await sessionIn(two).start();
  const pending = async () => (await two.call('teamStatus')).assets[0]?.pending;
  await vi.waitFor(async () => expect(await pending()).toMatchObject({ change: 'new', author: 'One' }), PATIENT);
  expect(has(two, LINKED)).toBe(false);
  expect((await two.cli(['team', 'diff', 'release'])).stdout).toContain('+First');
  await two.json(['team', 'accept', 'release']);
  expect(two.read(LINKED)).toContain('First');
  const { harnesses } = await two.json(['status']);
  expect(harnesses.find(({ id }) => id === 'claude-code')).toMatchObject({
    state: 'connected',
    updateAvailable: false,
  });

  await one.publishSkill('Second\u200b');
  await two.call('teamPull');
  expect((await two.call('teamDiff', { name: 'release' })).patch).toContain('+Second<U+200B>');
  await one.publishSkill('Third');
  await two.call('teamPull');
  await expect(two.call('teamAccept', { name: 'release' })).rejects.toThrow('has changed since');
  expect(two.read(LINKED)).toContain('First');

  await two.call('teamTrust', { trusted: true });
  expect(two.read(LINKED)).toContain('Third');
  await two.call('teamRollback', { name: 'release' });
  await two.call('teamPull');
  expect(two.read(LINKED)).toContain('First');
  expect(await two.json(['team', 'leave'])).toMatchObject({ remotes: [], assets: [] });
  expect(two.hubFilesHolding('shared.git')).toEqual([]);
  expect(has(two, '.claude/skills/release')).toBe(false);
});

test("other assets reach harnesses connected later, never replace the user's own, and go with a removal", async () => {
  const { one, two, remote } = await useTeam({ trust: true });
  two.write('.claude/commands/ship.md', 'Mine');
  const pack =
    '{ "guard": { "rules": { "force-push": "deny" }, "custom": [{ "id": "frozen", "command": "make ship*" }] } }';
  commitTree(one, remote, {
    agents: { 'critic.md': 'Criticize' },
    commands: { 'ship.md': 'Theirs' },
    guard: { 'strict.jsonc': pack, 'loose.jsonc': '{ "guard": { "rules": { "force-push": "off" } } }' },
  });
  const { assets } = await two.call('teamPull');
  expect(assets.find(({ name }) => name === 'loose').refused).toContain('can only tighten');
  await two.json(['connect', 'claude-code', 'cursor']);
  expect(two.read('.claude/agents/critic.md')).toContain('Criticize');
  expect(two.read('.cursor/commands/ship.md')).toContain('Theirs');
  expect((await two.cli(['guard', 'check', 'make ship'])).stdout).toContain('frozen');
  await two.json(['uninstall', 'cursor']);
  expect(has(two, '.cursor/commands/ship.md')).toBe(false);

  await two.call('teamTrust', { trusted: false });
  commitTree(one, remote, {});
  await two.call('teamPull');
  expect(has(two, '.claude/agents/critic.md')).toBe(true);
  await two.call('teamAccept', { name: 'critic' });
  await two.call('teamAccept', { name: 'ship' });
  expect(has(two, '.claude/agents/critic.md')).toBe(false);
  expect(two.read('.claude/commands/ship.md')).toBe('Mine');
});

test('two publishing at once to an empty remote both succeed', async () => {
  const { one, two, remote } = await useTeam();
  await Promise.all([one.publishSkill('A', 'first'), two.publishSkill('B', 'second')]);
  expect(one.git(['ls-tree', '-r', '--name-only', 'trunk'], remote)).toBe(
    'skills/first/SKILL.md\nskills/second/SKILL.md\n',
  );
  expect((await one.publishSkill('A', 'first')).changed).toBe(false);
});

test('a publish leaves out private files and links, and a secret refuses it, even in UTF-16', async () => {
  const { one, remote } = await useTeam();
  const path = join(one.write('work/release/SKILL.md', skillText('Go')), '..');
  one.write('work/release/.env', 'A=1');
  one.write('work/release/.git/config', '');
  symlinkSync(one.write('diary', 'Private'), join(path, 'outside'));
  symlinkSync('.env', join(path, 'alias'));
  const preview = await one.call('teamPreview', { what: { path } });
  expect(preview.files.map((file) => file.path)).toEqual(['skills/release/SKILL.md']);
  expect(preview.leftOut.map((file) => file.path)).toEqual(['.env', '.git', 'alias', 'outside']);

  one.write('work/release/more.md', 'More');
  await expect(one.call('teamPublish', { what: { path }, fingerprint: preview.fingerprint })).rejects.toThrow(
    'changed',
  );
  const token = `ghp_${'a1'.repeat(18)}`;
  one.write('work/release/run.ps1', Buffer.from(`\ufeff# Run\r\nuse ${token}\r\n`, 'utf16le'));
  const { code, stdout, stderr } = await one.cli(['team', 'publish', path]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('run.ps1:2')]);
  expect(stdout + stderr).not.toContain(token);
  await expect(one.call('teamPublish', { what: { path } })).rejects.toThrow('secret');
  expect(one.git(['for-each-ref'], remote)).toBe('');
});

test('hostile trees are refused one by one, even from a trusted remote, and run nothing', async () => {
  const { one, two, remote } = await useTeam({ trust: true });
  const marker = join(two.root, 'ran');
  two.git(['config', '--global', 'filter.evil.smudge', `touch ${marker}`]);
  mkdirSync(join(two.paths.skills, 'mine'), { recursive: true });
  const skill = (more) => ({ 'SKILL.md': 'Text', ...more });
  let bomb = { leaf: 'x' };
  for (let level = 0; level < 9; level++) bomb = Object.fromEntries([...'abcdefghij'].map((name) => [name, bomb]));
  const hostile = {
    link: skill({ out: ['120000', '../../..'] }),
    linked: ['120000', '..'],
    module: skill({ sub: ['160000', '1'.repeat(40)] }),
    up: skill({ '..': { escaped: 'x' } }),
    slash: skill({ '..\\escaped': 'x' }),
    dotgit: skill({ '.GiT': { config: 'x' } }),
    device: skill({ 'nul.txt': 'x' }),
    twins: skill({ 'skill.MD': 'x' }),
    bomb: skill({ bomb }),
    '..': skill({}),
  };
  commitTree(one, remote, {
    agents: { 'pointer.md': ['120000', '../../x'] },
    skills: { ...hostile, mine: skill({}), plain: skill({ '.gitattributes': '* filter=evil eol=crlf\n' }) },
  });
  const { assets, remotes, notices } = await two.call('teamPull');
  expect(remotes[0].failure).toBeUndefined();
  const namesOf = (state) => assets.flatMap((asset) => (asset[state] ? asset.name : [])).sort();
  expect(namesOf('refused')).toEqual([...Object.keys(hostile), 'pointer'].sort());
  expect([namesOf('installed'), namesOf('pending')]).toEqual([['plain'], ['mine']]);
  expect(notices.join()).toContain('one of that name');
  await expect(two.call('teamAccept', { name: 'up' })).rejects.toThrow('not safe');
  expect(existsSync(marker)).toBe(false);
  expect((await two.publishSkill('Still works')).changed).toBe(true);
});

test.each([
  ['join some-url', 'team-sharing'],
  ['publish ./skill', 'team-sharing'],
  ['trust', 'team-sharing'],
  ['accept release --json', 'self-approval'],
])('the guard stops an agent that runs team %s', async (command, rule) => {
  expect((await useSandbox().cli(['guard', 'check', `harness-hub team ${command}`])).stdout).toContain(rule);
});

test('publishing a draft does not install it', async () => {
  const { one } = await useTeam();
  await one.json(['connect', 'claude-code']);
  const draft = one.write(join(one.paths.drafts, 'release/SKILL.md'), skillText('Drafted'));
  expect(await one.json(['team', 'publish', draft])).toMatchObject({ published: true });
  await one.call('teamPull');
  expect(has(one, LINKED)).toBe(false);
});

test('many assets at once each keep their own files and their last author', async () => {
  const [one, two] = [useMember('One'), useMember('Two')];
  const remote = bareRemote(one);
  const names = ['a', 'a-b', 'ab', 'café', 'z'];
  const skill = (name) => ({ 'SKILL.md': skillText(name), deep: { er: { 'run.sh': ['100755', name] } } });
  const skills = Object.fromEntries(names.map((name) => [name, skill(name)]));
  commitTree(one, remote, { skills, agents: { 'critic.md': 'Text' } });
  commitTree(two, remote, {
    skills: { ...skills, a: { ...skills.a, 'é.txt': 'More' } },
    agents: { 'critic.md': 'Text' },
  });

  const { assets } = await one.call('teamJoin', { url: remote, trust: true });
  const authors = Object.fromEntries(assets.map(({ name, installed }) => [name, installed.author]));
  expect(authors).toEqual({ a: 'Two', 'a-b': 'One', ab: 'One', café: 'One', z: 'One', critic: 'One' });
  for (const name of names) expect(one.read(join(one.paths.skills, name, 'deep/er/run.sh'))).toBe(name);
  expect(readdirSync(join(one.paths.skills, 'a')).sort()).toEqual(['SKILL.md', 'deep', 'é.txt']);
});
