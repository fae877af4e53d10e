import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BoundedFile } from '../../src/core/files/boundedFile';
import { openProblems } from '../../src/core/problems';
import { teamFile } from '../../src/core/team';
import { Ledger } from '../../src/mcp/flags/ledger';
import { sendAsUser, userOf } from '../relay/support';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { useSandbox } from '../support/useSandbox';

const logsOf = ({ state }) => ['messages', 'sessions', 'edits', 'machines'].map((name) => join(state, `${name}.jsonl`));
const streamsOf = ({ state, audit }) => [join(state, 'activity.jsonl'), audit];
const wholeFilesOf = (paths) => [
  join(paths.state, 'workers.json'),
  teamFile(paths),
  join(paths.gateway, 'servers/k.json'),
];

/** Goes through each feature that keeps a file, and ends with the hub that it began with. */
async function work(sandbox, meanwhile = async () => {}) {
  const [client, session] = [clientOf(sandbox), sessionIn(sandbox)];
  const { pid } = await client.call('status', {});
  const edit = { tool_name: 'Write', tool_input: { file_path: 'a.txt', content: '' } };
  await session.start();
  await session.prompt('still captured');
  for (const event of ['PreToolUse', 'PostToolUse']) await session.print(event, edit);
  expect(await session.print('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'rm -rf ~' } })).toContain(
    '"deny"',
  );
  await meanwhile(session);
  const caller = userOf(sandbox);
  expect(await client.call('liveSessions', { caller })).toHaveLength(1);
  expect((await client.call('export', { caller })).records[0].text).toBe('still captured');
  expect(await client.stop({ handOver: true })).toMatchObject({ pid });
}

test.each([
  ['torn', '{"format":1}\n{"key":"a","se'],
  ['zeroed', '\0'.repeat(100)],
  ['wrongly typed', '{"key":"a","set":7}\n{"key":"b","set":{"id":"b","to":null}}\n[]\nnull\n'],
  ['of another shape', '{"format":1,"pages":[null,7],"remotes":7,"pins":7}'],
])('state files that are %s stop neither the hub nor a hook', async (_name, text) => {
  const sandbox = useInstalled();
  const { paths } = sandbox;
  const small = ['last-good-settings.json', 'problems/a.json', 'passes/a.json'].map((name) => join(paths.state, name));
  for (const file of [...logsOf(paths), ...streamsOf(paths), ...wholeFilesOf(paths), ...small])
    sandbox.write(file, text);
  await work(sandbox, async (session) => {
    await sendAsUser(sandbox, 'session-1', 'still delivered');
    expect(await session.prompt('any mail?')).toContain('still delivered');
  });
  expect(() => openProblems(paths)).not.toThrow();
});

test('state files from a newer version are reported and left alone', async () => {
  const sandbox = useInstalled();
  const { paths } = sandbox;
  const [newer, refused] = [
    '{"format":99,"kind":"new","id":"a","time":"t"}\n',
    [...logsOf(paths), ...wholeFilesOf(paths)],
  ];
  for (const file of [...refused, ...streamsOf(paths)]) sandbox.write(file, newer);
  await work(sandbox, () => expect(sendAsUser(sandbox, 'session-1', 'mail')).rejects.toThrow('newer Harness Hub'));
  new Ledger(paths, { name: 'server', key: 'k' }, () => {}).add([], new Map([['tool', {}]]));
  const told = openProblems(paths).map(({ message }) => message);
  for (const file of refused) {
    expect(sandbox.read(file)).toBe(newer);
    expect(told).toContainEqual(expect.stringContaining(`${file} was written by a newer`));
  }
  for (const file of streamsOf(paths)) expect(sandbox.read(file).startsWith(`${newer}{"format":1,`)).toBe(true);
});

test('a damaged state file is reported', () => {
  const sandbox = useSandbox();
  for (const file of wholeFilesOf(sandbox.paths)) sandbox.write(file, '{"form');
  expect(openProblems(sandbox.paths).filter(({ message }) => message.includes('is damaged'))).toHaveLength(3);
});

test('half a line does not spoil the next', () => {
  const file = new BoundedFile(useSandbox().write('lines', 'whole\nha'), 1000);
  file.append(['next']);
  expect(file.lines()).toEqual(['whole', 'ha', 'next']);
});
