import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Connectors } from '../../src/connectors/connectors';
import { processStamp } from '../../src/core/processes/processes';
import { socketPath } from '../../src/hookServer/socket/endpoint';
import { installCommandLink } from '../../src/shims/commandLink';
import { openWindow } from '../support/editorWindow';
import { addEveryHarness } from '../support/everyHarness';
import { clientOf, sessionIn } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';
import { standIn } from '../support/standIns';
import { useSandbox } from '../support/useSandbox';
import { SETTINGS, snapshot } from './homes';

const PURGE = ['uninstall', '--purge'];

function useUsedHome(options?) {
  const box = useSandbox(options);
  box.write(SETTINGS, '{\r\n\t"model": "opus"\r\n}');
  return box;
}

async function work(box) {
  await box.json(['setup']);
  await sessionIn(box).prompt('the retry budget is seven');
  return (await clientOf(box).running()).pid;
}

test('purging leaves the home and its projects as they were found, and ends the hub', async () => {
  // So long a home puts the socket in /tmp.
  const box = useUsedHome({ homeName: 'h'.repeat(90) });
  addEveryHarness(box);
  box.git(['init']);
  box.write(join(box.project, 'AGENTS.md'), 'Run the tests.\n');
  const gone = box.folder('gone');
  const found = [snapshot(box.home), snapshot(box.project)];

  const hub = await work(box);
  await box.json(['setup', '--local']);
  await box.json(['connect', 'codex', '--project'], { cwd: gone });
  rmSync(gone, { recursive: true });
  await box.json(['sync']);
  installCommandLink(box.machine);
  box.write(join(box.paths.ownSkills, 'release/SKILL.md'), '---\nname: release\ndescription: Releases\n---\n');
  new Connectors(box.machine).shareSkill(join(box.paths.ownSkills, 'release'));

  const used = snapshot(box.home, (name) => name !== '.harness-hub');
  expect((await box.json([...PURGE, '--dry-run'])).removed).toContain(box.paths.root);
  expect(snapshot(box.home, (name) => name !== '.harness-hub')).toEqual(used);
  expect(await box.records()).toHaveLength(1);

  expect(await box.cli(PURGE, { cwd: box.root })).toMatchObject({ code: 0, stderr: '' });
  expect([snapshot(box.home), snapshot(box.project)]).toEqual(found);
  expect([processStamp(hub), existsSync(socketPath(box.machine))]).toEqual([undefined, false]);
  expect((await box.cli(PURGE)).stdout).toBe('There is nothing to remove.\n');
  expect(snapshot(box.home)).toEqual(found[0]);
});

test.each(['.', 'shared'])("with HARNESS_HUB_HOME at %s in the home, the user's files there stay", async (name) => {
  const box = useUsedHome();
  box.env.HARNESS_HUB_HOME = join(box.home, name);
  const theirs = [
    'notes.txt',
    'bin/deploy',
    'backups/db-1700000000000/dump',
    'store/old-documentation/a',
    'skills/list.txt',
    ...[18, 20, 22].map((version) => `runtime/${version}/node`),
  ];
  for (const file of theirs) box.write(join(name, file), 'mine');
  const modeOfRoot = () => statSync(box.paths.root).mode;
  const mode = modeOfRoot();
  await work(box);
  for (const file of ['memory/.answers/a.txt', 'team/agents/a.md', 'backups/team/skill/a/SKILL.md'])
    box.write(join(name, file), 'retry budget');
  const { notes } = await box.json(PURGE);
  for (const file of theirs) expect(box.read(join(name, file))).toBe('mine');
  expect(modeOfRoot()).toBe(mode);
  expect(notes.join()).toContain(join(box.paths.bin, 'deploy'));
  expect([box.hubFilesHolding('retry budget'), box.hubFilesHolding('managed-by')]).toEqual([[], []]);
  expect([box.paths.run, box.paths.settings].filter(existsSync)).toEqual([]);
  expect(readdirSync(box.paths.runtime).sort()).toEqual(['18', '20', '22']);
});

test('a harness that cannot be disconnected keeps the data, and the rest connected', async () => {
  const box = useUsedHome();
  mkdirSync(join(box.home, '.codex'));
  await work(box);
  box.write(SETTINGS, `${box.read(SETTINGS)} <<<`);
  const { code, stderr } = await box.cli(PURGE);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/Nothing was purged.*settings\.json/)]);
  expect(box.read('.codex/hooks.json')).toContain('harness-hub');
  expect(await box.records()).toHaveLength(1);
});

test("an agent's shell cannot purge, and an open editor is warned of", async () => {
  const box = useUsedHome();
  await box.json(['setup']);
  openWindow(box);
  await expect.poll(() => clientOf(box).running()).toMatchObject({ host: 'editor' });
  expect((await box.cli(PURGE, { env: { CLAUDECODE: '1' } })).stderr).toContain('Only a person');
  expect((await box.cli([...PURGE, '--dry-run'])).stdout).toContain('An open editor will make');
});

test.runIf(process.platform === 'linux')('in a terminal it asks first', async () => {
  const box = useUsedHome();
  await box.json(['setup']);
  const command = `'${process.execPath}' '${runtimeFolder}/cli.mjs' uninstall --purge`;
  const answer = (input) => box.run('/usr/bin/script', ['-qec', command, '/dev/null'], { input });
  expect(await answer('\n')).toMatchObject({ code: 1, stdout: expect.stringContaining('for good') });
  expect(existsSync(box.paths.root)).toBe(true);
  expect((await answer('y\n')).code).toBe(0);
  expect(existsSync(box.paths.root)).toBe(false);
});

test('a running worker is ended', async () => {
  const box = useUsedHome();
  const pidFile = join(box.root, 'pid');
  standIn(
    box,
    'claude',
    `require('node:fs').writeFileSync(${JSON.stringify(pidFile)}, '' + process.pid); setTimeout(() => {}, 60_000);`,
  );
  await box.json(['setup']);
  await box.json(['spawn', 'claude-code', 'Wait']);
  await expect.poll(() => existsSync(pidFile) && box.read(pidFile)).toMatch(/\d/);
  await box.json(PURGE);
  expect([processStamp(Number(box.read(pidFile))), existsSync(box.paths.root)]).toEqual([undefined, false]);
});
