import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resumeLaunch } from '../../src/connectors/running/resume';
import { projectOf } from '../../src/core/project';
import { standIn } from '../support/standIns';
import { useSandbox } from '../support/useSandbox';

const launchIn = (sandbox, session) =>
  resumeLaunch(sandbox.machine, { harness: 'codex', session: 'a-1', ...session }, projectOf(sandbox.project));

test("a session with no folder on record resumes in the project's", () => {
  const sandbox = useSandbox();
  standIn(sandbox, 'codex', '');
  expect(launchIn(sandbox, {})).toMatchObject({ args: ['resume', 'a-1'], folder: sandbox.project });
});

test.each(['--last', '-x', '/s', '../other', 'a b', 'a&b', '%PATH%', 'a\n', ''])('the id %j is refused', (session) => {
  expect(() => launchIn(useSandbox(), { session })).toThrow('could be read as an option');
});

test('a harness that cannot resume is named', () => {
  expect(() => launchIn(useSandbox(), { harness: 'claude-desktop' })).toThrow('resume a session of Claude Desktop');
});

test("an imported session cannot start a harness in a folder that is not its project's", () => {
  const sandbox = useSandbox();
  expect(() => launchIn(sandbox, { cwd: sandbox.folder('downloads') })).toThrow('not part of its project');
});

test("a project's own program of that name is not run", () => {
  const sandbox = useSandbox();
  sandbox.env.PATH = '';
  standIn(sandbox, 'codex', '', join(sandbox.project, 'node_modules/.bin'));
  expect(() => launchIn(sandbox, {})).toThrow("not on the editor's PATH");
});
