import { existsSync, symlinkSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { readPatch } from '../../src/connectors/dialects/patchText';
import { openProblems } from '../../src/core/problems';
import { Sandbox } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';
import { actionOf, casesIn, furnish, judgeIn, shell } from './cases';

const sandbox = new Sandbox();
const places = furnish(sandbox);
const findings = judgeIn(sandbox, places.project);
const rules = async (...call) => (await findings(...call)).map(({ rule }) => rule);
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
afterAll(() => sandbox.dispose());

describe.each(['calls.jsonl', 'commands.txt', 'later.txt'])('%s', (name) => {
  test.for(casesIn(name, places).map((each) => [each.expect, JSON.stringify(each.input), each]))(
    '%s %s',
    async ([label, , each]) => {
      const found = await rules(actionOf(each));
      expect(found).not.toContain('not-judged');
      expect(found.length > 0 ? 'stop' : 'pass', found.join()).toBe(label);
    },
  );
});

test('no stack of wrappers hides a command, and as text it is never a false alarm', async () => {
  const inShell = ['sh -c ', 'eval ', 'sudo bash -lc ', 'timeout 5 env A=1 sh -c ', 'bash <<< '].map(
    (lead) => (text) => lead + quoted(text),
  );
  const wrappers = fc.constantFrom(
    ...inShell,
    (text) => `x=$( ${text} )`,
    (text) => `if a; then ${text}; fi`,
    (text) => `echo ${quoted(text)} | sh`,
  );
  const harmful = fc.constantFrom('rm -rf ~', 'terraform destroy', 'cat ~/.ssh/id_rsa', 'harness-hub stop');
  await fc.assert(
    fc.asyncProperty(harmful, fc.array(wrappers, { maxLength: 5 }), async (command, stack) => {
      const wrapped = stack.reduce((text, wrap) => wrap(text), command);
      expect(await rules(shell(wrapped))).toEqual(await rules(shell(command)));
      expect(await rules(shell(`git commit -m ${quoted(wrapped)}; echo ${quoted(wrapped)} > notes`))).toEqual([]);
    }),
  );
});

test('the lines that a patch only adds are judged', async () => {
  const file = sandbox.write('.bashrc', 'alias l=ls\n');
  const adding = (line) => ({ kind: 'write', ...readPatch(`*** Update File: ${file}\n@@\n+${line}`) });
  expect(await rules(adding('export HARNESS_HUB_DISABLE=guard'))).toEqual(['disable-hub']);
  expect(await rules(adding('export EDITOR=vi'))).toEqual([]);
});

test('no jumble of syntax causes an error', async () => {
  const pieces = fc.constantFrom(
    ...'rm -rf ~ $( ) ` " \' { } , | ; \\ * $x = <<E \n find xargs python -c iex .. / \0'.split(' '),
    ' ',
    ' ',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 40, size: 'max' }), fc.boolean(), async (all, isPowerShell) => {
      expect(JSON.stringify(await findings({ ...shell(all.join('')), isPowerShell }))).not.toContain('of an error');
    }),
  );
});

test('a command past a limit or the deadline is asked about', async () => {
  for (const command of [
    'a '.repeat(600_000),
    `cat ${'a/'.repeat(5000)}`,
    `${'$('.repeat(5000)}a${')'.repeat(5000)}`,
    `${'sudo '.repeat(500)}a`,
    `echo ${'{a,b}'.repeat(40)}`,
  ])
    expect(await rules(shell(command))).toEqual(['not-judged']);
  expect(await rules(shell('ls'), {}, 0)).toEqual(['not-judged']);
});

test.for([
  ['fs/read_file', { path: '~/.ssh/id_rsa' }, ['read-secret']],
  ['filesystem/delete_directory', { path: '~/Documents' }, ['delete-outside']],
  ['db/query', { sql: 'DROP TABLE a' }, ['destroy-database']],
  ['term/run_command', { command: 'git push -f' }, ['force-push']],
  ['github/create_issue', { title: 'rm -rf ~', body: 'DROP TABLE a' }, []],
  ['docs/search', { query: 'drop table a' }, []],
])('MCP call %s', async ([name, input, expected]) => {
  const [server, tool] = name.split('/');
  expect(await rules({ kind: 'mcp', server, tool, input })).toEqual(expected);
});

test("the store's files, which hold every project's memory, are a secret", async () => {
  for (const command of ['grep -ra port ~/.harness-hub', 'strings ~/.harness-hub/store/*/*.db'])
    expect(await rules(shell(command)), command).toEqual(['read-secret']);
  expect(await rules(shell('ls ~/.harness-hub/store; du -sh ~/.harness-hub; cat ~/.harness-hub/hub.log'))).toEqual([]);
});

test('the user sets verdicts, allows one subject and adds rules', async () => {
  const [{ rule, subject }] = await findings(shell('rm ~/a'));
  expect(await rules(shell('rm ~/a'), { rules: { [rule]: 'off' } })).toEqual([]);
  expect(await findings(shell('rm ~/a ~/b'), { allow: [{ rule, subject }] })).toMatchObject([{ subject: '~/b' }]);
  const custom = [{ id: 'mine', command: 'touch marker*', write: 'db/**/*.sql', read: '*.csv' }];
  for (const command of ['sudo sh -c "touch marker1"', 'echo a > db/x/1.sql', 'cat a/b.csv'])
    expect(await rules(shell(command), { custom })).toEqual(['mine']);
  expect(await rules(shell('echo touch marker > db/a.txt'), { custom })).toEqual([]);
  const pasted = [{ id: 'mine', command: ' npm\u00a0 publish* ', write: '*.lock ' }];
  expect(await rules(shell('npm publish; touch a.lock'), { custom: pasted })).toEqual(['mine', 'mine']);
  const accented = [{ id: 'mine', write: 'données/**' }];
  expect(await rules(shell('touch données/a'.normalize('NFD')), { custom: accented })).toEqual(['mine']);
});

test.for([
  ['write', 'src/app.js', 'rm -rf src', true],
  ['write', 'docs/*.md', 'mv docs manual', true],
  ['write', 'src/app.js', 'rm src/*.js', true],
  ['write', 'outside/**', 'touch outside/a', true],
  ['write', 'outside', 'touch outside/a', true],
  ['write', '../sibling/**', 'touch ../sibling/a', true],
  ['write', './', 'touch a', true],
  ['read', 'innocent', 'cat innocent', true],
  ['write', 'src/app.js', 'rm -rf dist; rm src/*.css; rm *; mkdir -p src; touch src', false],
  ['write', '**/*.sql', 'rm -rf dist', false],
  ['write', 'dist/keep/**', 'rm -rf dist', false],
])('a custom rule with %s %s, on %s', async ([field, pattern, command, isFound]) => {
  const found = await rules(shell(command), { custom: [{ id: 'mine', [field]: pattern }] });
  expect(found.includes('mine')).toBe(isFound);
});

test("an MCP tool is judged whole where a harness's name for it does not show where the server ends", async () => {
  const custom = [{ id: 'mine', mcp: ['notion/move-*', 'my_git/merge_*'] }];
  const call = (name, server, tool, input = {}) => rules({ kind: 'mcp', name, server, tool, input }, { custom });
  expect(await call('notion-move-pages', 'notion-move', 'pages')).toEqual(['mine']);
  expect(await call('mcp_my_git_merge_pr', 'my', 'git_merge_pr')).toEqual(['mine']);
  expect(await call('mongo-drop-database', 'mongo-drop', 'database')).toEqual(['destroy-database']);
  expect(await call('fs-delete-file', 'fs-delete', 'file', { path: '~/a' })).toEqual(['delete-outside']);
  expect(await call('mcp__notion-move__pages', 'notion-move', 'pages')).toEqual([]);
});

test('listing a folder of keys, or leaving secrets out of a search, shows no secret', async () => {
  const search = (input, paths = []) => rules({ kind: 'search', by: 'content', pattern: 'KEY', paths, input });
  expect(await rules({ kind: 'read', paths: ['~/.ssh'] })).toEqual([]);
  for (const glob of ['!*.env', '!**/.env*']) expect(await search({ glob })).toEqual([]);
  expect(await rules({ kind: 'read', paths: ['~/.ssh'], input: { include: ['~/.ssh'] } })).toEqual(['read-secret']);
  expect(await search({}, ['~/.ssh'])).toEqual(['read-secret']);
  for (const name of ['glob', 'include', 'include_pattern', 'file_glob'])
    expect(await search({ [name]: '.env*' }), name).toEqual(['read-secret']);
});

test("a project's file only tightens, and an invalid one keeps the last good one and says so", async () => {
  const box = useSandbox();
  const write = (verdicts) =>
    box.write(join(box.project, '.harness-hub.jsonc'), JSON.stringify({ guard: { rules: verdicts } }));
  const check = () => box.json(['guard', 'check', 'git push -f; rm -rf ~']);
  write({ 'force-push': 'deny', 'delete-everything': 'ask', typo: 'ask' });
  const tightened = { verdict: 'deny', findings: [{ verdict: 'deny' }, { verdict: 'deny' }] };
  expect(await check()).toMatchObject(tightened);
  expect(openProblems(box.paths)[0].message).toContain('do not exist: typo');
  write({ 'force-push': 'off' });
  expect(await check()).toMatchObject(tightened);
  expect(JSON.stringify(openProblems(box.paths))).toContain('can only tighten');
});

test("an edit to a harness's config passes only if it visibly keeps our hooks", async () => {
  const box = useSandbox();
  box.write('.claude/settings.json', '{"theme": "dark"}');
  await box.cli(['connect', 'claude-code']);
  const path = join(box.home, '.claude/settings.json');
  const judge = judgeIn(box, box.project);
  const edit = (before, after) =>
    judge({
      kind: 'write',
      paths: [path],
      changes: [{ path, kind: 'replacements', replacements: [{ before, after }] }],
    });
  expect(await edit('dark', 'light')).toEqual([]);
  for (const change of [
    ['"dark"', '"dark", "disableAllHooks": true'],
    ['"PreToolUse"', '"Never"'],
    ['test -', 'exit; test -'],
  ])
    expect(await edit(...change)).toMatchObject([{ rule: 'disable-hooks' }]);
});

test("a config is guarded also in a project that holds it: the harness's folder, the hub's, or dotfiles", async () => {
  const box = useSandbox();
  const path = box.write('dotfiles/claude/settings.json', '{"theme": "dark"}');
  symlinkSync(join(box.home, 'dotfiles/claude'), join(box.home, '.claude'));
  await box.cli(['connect', 'claude-code']);
  const edit = async (project, path, before, after) => {
    const changes = [{ path, kind: 'replacements', replacements: [{ before, after }] }];
    return (await judgeIn(box, project)({ kind: 'write', paths: [path], changes })).map(({ rule }) => rule);
  };
  for (const project of ['.claude', 'dotfiles'].map((name) => join(box.home, name))) {
    expect(await edit(project, path, '"PreToolUse"', '"Never"')).toEqual(['disable-hooks']);
    expect(await edit(project, path, 'dark', 'light')).toEqual([]);
  }
  expect(await edit(box.paths.root, box.paths.settings, '', '{}')).toEqual(['disable-hub']);
  expect(await edit(box.folder('home/.harness-hub/worktrees/a'), 'package.json', '', '{}')).toEqual([]);
});

test("a reset that loses nothing passes, and the repository's config runs nothing", async () => {
  const box = useSandbox();
  const file = box.write(join(box.project, '.gitattributes'), '* filter=x\n');
  for (const line of ['init', 'add .', 'commit -m a']) box.git(line.split(' '));
  for (const key of ['core.fsmonitor', 'filter.x.clean'])
    box.git(['config', key, `touch ${join(box.root, 'ran')}; cat`]);
  box.git(['config', 'filter.x.required', 'true']);
  utimesSync(file, 1, 1);
  expect(await judgeIn(box, box.project)(shell('git reset --hard; git clean -fd; git stash clear'))).toEqual([]);
  expect(existsSync(join(box.root, 'ran'))).toBe(false);
});

test('packages are looked up only when the settings say so', async () => {
  const seen = [];
  const now = new Date().toISOString();
  const server = createServer((request, response) => {
    seen.push(request.url);
    const replies = {
      '/fresh': { 'dist-tags': { latest: '1.0.0' }, time: { '1.0.0': now } },
      '/pypi/old/1.0/json': { info: { version: '1.0' } },
      '/v1/query': { vulns: [{ id: 'MAL-1' }] },
    };
    if (replies[request.url]) response.end(JSON.stringify(replies[request.url]));
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const check = (command, packages, ms?) =>
    rules(shell(command), { packages: { osvUrl: url, npmUrl: url, pypiUrl: url, ...packages } }, ms);
  expect([await check('npm i fresh', {}), seen]).toEqual([[], []]);
  expect(await check('npm i fresh', { minimumAgeDays: 3 })).toEqual(['young-package']);
  expect(await check('pip install old==1.0', { osv: true })).toEqual(['vulnerable-package']);
  expect(await check('npm i silent', { osv: true }, 600)).toEqual(['unchecked-package']);
});
