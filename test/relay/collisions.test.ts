import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { agentIn, killHub, userOf } from './support';

const edit = (file_path, tool_name = 'Edit') => ({
  tool_name,
  tool_input: { file_path, old_string: 'a', new_string: 'b' },
});

test('an agent is told once who changed a file, while that session is live and in the same worktree', async () => {
  const sandbox = useInstalled();
  const [first, second] = [await agentIn(sandbox, { id: 'one' }), await agentIn(sandbox, { id: 'two' })];
  for (const file of ['a.ts', 'b.ts']) await first.print('PostToolUse', edit(file));
  await first.print('PostToolUseFailure', edit('c.ts'));
  await killHub(sandbox);
  const file = join(sandbox.project, 'a.ts');
  expect(await second.fire('PreToolUse', edit(file))).toContain(`${first.name} (claude-code) changed ${file} just now`);
  const worked = await clientOf(sandbox).call('workedFiles', { caller: userOf(sandbox) });
  expect(worked.map(({ path }) => path)).toEqual([join(sandbox.project, 'b.ts'), file]);

  const elsewhere = sessionIn(sandbox, { id: 'three', cwd: sandbox.folder('other') });
  for (const [agent, name] of [
    [second, 'a.ts'],
    [second, 'c.ts'],
    [first, 'a.ts'],
    [elsewhere, 'a.ts'],
  ])
    expect(await agent.print('PreToolUse', edit(name))).toBe('');
  await first.print('SessionEnd');
  expect(await second.print('PreToolUse', edit('b.ts'))).toBe('');
});

test('where no text can come with a call, the edit is turned back once', async () => {
  const sandbox = useInstalled();
  const first = await agentIn(sandbox, { id: 'one' });
  await first.print('PostToolUse', edit('a.ts'));
  const attempt = () =>
    sessionIn(sandbox, { id: 'two', harness: 'gemini' }).print('BeforeTool', edit('a.ts', 'replace'));
  expect(JSON.parse(await attempt())).toMatchObject({ decision: 'deny', reason: expect.stringContaining(first.name) });
  expect(await attempt()).not.toContain('deny');
});

test('a change through the shell is warned of, and warns, unless it was not made or is outside the project', async () => {
  const sandbox = useInstalled();
  const [first, second] = [await agentIn(sandbox, { id: 'one' }), await agentIn(sandbox, { id: 'two' })];
  const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
  for (const file of ['src/a.ts', 'b.ts', 'c.ts', 'read.ts', '../out.log'])
    sandbox.write(join(sandbox.project, file), 'x');
  await first.print('PostToolUseFailure', bash('cd src && sed -i s/a/b/ a.ts && npm test > ../../out.log'));
  const announced = bash('cat read.ts | tee b.ts; test -e x && cp x never.ts');
  for (const event of ['PreToolUse', 'PostToolUse']) await first.print(event, announced);
  await first.print('PostToolUse', edit('c.ts'));
  const worked = await clientOf(sandbox).call('workedFiles', { caller: userOf(sandbox) });
  expect(worked.map(({ path }) => relative(sandbox.project, path))).toEqual(['c.ts', 'b.ts', join('src', 'a.ts')]);

  expect(await second.print('PreToolUse', bash('cat b.ts c.ts'))).toBe('');
  for (const call of [edit('src/a.ts'), bash('echo y >> b.ts'), bash('mv c.ts d.ts')])
    expect(await second.fire('PreToolUse', call)).toContain(`${first.name} (claude-code) changed`);
});
