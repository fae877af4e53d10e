// A skill from experience, and a teammate's through a bare repository. The steps share an editor and build on each other.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { importRecords, releaseIn, sessionRecords } from '../support/records';
import { Sandbox } from '../support/sandbox';
import { standIn } from '../support/standIns';
import { useEditor } from './useEditor';
import type { Workbench } from './workbench';

const INSTALLED = '.claude/skills/triage/SKILL.md';
const [sandbox, teammate] = [new Sandbox(), new Sandbox()];
const project = sandbox.folder('home/shop');
const remote = sandbox.folder('crew.git');
const editor = useEditor(sandbox, { settings: { 'security.workspace.trust.enabled': false } });
let window: Workbench;

function publishTriage(body) {
  teammate.write('triage/SKILL.md', `---\nname: triage\ndescription: Sorts new bug reports.\n---\n\n${body}\n`);
  teammate.write('triage/scripts/label.sh', 'gh issue edit "$1" --add-label bug\n');
  return teammate.json(['team', 'publish', join(teammate.home, 'triage')]);
}

beforeAll(async () => {
  sandbox.git(['init', '--bare'], remote);
  for (const [home, folder, name] of [
    [sandbox, project, 'Me'],
    [teammate, teammate.project, 'Teammate $(bug)'],
  ]) {
    home.write('.gitconfig', `[user]\nname = ${name}\nemail = test@example.com\n`);
    home.git(['init'], folder);
    home.git(['remote', 'add', 'origin', 'https://example.com/shop.git'], folder);
  }
  sandbox.write('.claude/settings.json', '{}');
  const polishing = `const task = process.argv.includes('-p') ? require('node:fs').readFileSync(0, 'utf8') : '';
    console.log(task.slice(task.indexOf('=== BEGIN')).replace('# Steps', '# Cut a release'));`;
  standIn(sandbox, 'claude', polishing);
  const prepare = async () => {
    await teammate.json(['team', 'join', remote]);
    await publishTriage('Label each report.');
    const { id } = await teammate.json(['remember', 'Prices are kept in cents']);
    await teammate.json(['team', 'publish', id]);
  };
  const start = async () => {
    await sandbox.cli(['connect', 'claude-code']);
    const records = [1, 2, 3].flatMap((n) => sessionRecords(`s${n}`, `Release 1.${n}`, releaseIn(`1.${n}.0`, project)));
    await importRecords(sandbox, records, project);
    window = await editor.open(project);
  };
  await Promise.all([prepare(), start()]);
  await window.widenSideBar(440);
  await window.toggleView('Harnesses');
  await window.toggleView('Memory');
});

afterAll(() => teammate.dispose());

test('a suggestion becomes a draft that is open for editing and installed nowhere', async () => {
  const skills = () => readdirSync(join(sandbox.home, '.claude/skills'));
  const before = skills();
  await window.row('npm version → npm run bundle').click();
  await window.clickInline('npm version → npm run bundle', 'Draft Skill');
  await expect.poll(() => window.editorText()).toContain('./scripts/deploy.sh 1.3.0');
  await window.page.locator('.editor-actions').getByRole('button', { name: 'Install Draft' }).waitFor();
  await window.screenshot('60-draft');
  expect(skills()).toEqual(before);
});

test("a teammate's skill waits for review, and their note shows its author", async () => {
  await window.run('Harness Hub: Join Team…');
  await window.answer('The address of any git remote', remote);
  await window.pick("A Team's Remote");
  await window.press(window.toasts('added the skill “triage”'), 'Review');
  await expect.poll(() => window.page.locator('.editor-instance').innerText()).toMatch(/Label.each.report.*add-label/s);
  await window.expectRow('triage new skill · Teammate $\u200b(bug)');
  await window.expectRow('Prices are kept in cents Teammate');
  await window.page.locator('[id="status.editor.mode"]').getByText('Harness Hub Text').waitFor();
  await window.page.mouse.move(700, 500);
  await window.screenshot('61-review');
  expect(existsSync(join(sandbox.home, INSTALLED))).toBe(false);
});

test('Accept takes only the version that was shown', async () => {
  await publishTriage('Close each report.');
  // The view's title passes its focused row to the command, and this one is no remote.
  await window.row('draft skill').click();
  await window.press(window.page.locator('.sidebar .pane-header'), 'Pull from Team');
  await window.toasts('It waits for your review').waitFor();
  await window.press(window.toasts('Accept this version'), 'Accept');
  await window.toasts('Harness Hub: ').waitFor();
  expect(existsSync(join(sandbox.home, INSTALLED))).toBe(false);
  await window.press(window.toasts('It waits for your review'), 'Review');
  await window.press(window.toasts('Accept this version'), 'Accept');
  await window.toasts('Accepted the skill').waitFor();
  expect(sandbox.read(INSTALLED)).toContain('Close each report.');
});

test('the draft is published after a preview with the result of the scan', async () => {
  await window.run('Notifications: Clear All Notifications');
  await window.clickInline('draft skill', 'Publish to Team');
  await expect.poll(() => window.editorText()).toContain('Secret scan: nothing found.');
  await window.screenshot('62-publish');
  await window.press(window.toasts('found no secret'), 'Publish');
  await window.toasts('Published the skill').waitFor();
  expect(sandbox.git(['log', '--all', '--name-only'], remote)).toContain('version-bundle-deploy/SKILL.md');
});

test('a note is published, and a preview that finds a secret stops it', async () => {
  await window.run('Notifications: Clear All Notifications');
  await sandbox.json(['remember', 'Deploy on weekdays'], { cwd: project });
  await window.chooseFromMenu(window.row('Deploy on weekdays'), 'Publish to Team');
  await window.press(window.toasts('Publish this note'), 'Publish');
  await window.toasts('Published this note').waitFor();
  expect(sandbox.git(['log', '--all', '-p'], remote)).toContain('Deploy on weekdays');

  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const script = sandbox.write(join(sandbox.paths.drafts, 'version-bundle-deploy/login.sh'), `login ${token}\n`);
  await window.run('Notifications: Clear All Notifications');
  await window.clickInline('draft skill', 'Publish to Team');
  await window.toasts('Nothing was published').waitFor();
  await window.screenshot('62-secret');
  expect(await window.editorText()).toContain('login.sh');
  expect(sandbox.git(['log', '--all', '-p'], remote)).not.toContain(token);
  rmSync(script);
});

test("a worker's version of the draft is taken from a diff, and installing is an act of its own", async () => {
  const installed = '.claude/skills/version-bundle-deploy/SKILL.md';
  await window.run('Notifications: Clear All Notifications');
  await window.clickInline('draft skill', 'Polish Draft');
  await window.pick('Claude Code');
  await window.toasts("Take Claude Code's version").waitFor();
  await window.screenshot('63-polish');
  await window.press(window.toasts("Take Claude Code's version"), 'Take It');
  await expect
    .poll(() => sandbox.read(join(sandbox.paths.drafts, 'version-bundle-deploy/SKILL.md')))
    .toContain('# Cut a release');
  expect(existsSync(join(sandbox.home, installed))).toBe(false);
  await window.pressTitleButton('Install Draft');
  await window.press(window.dialog, 'Install');
  await window.toasts('Installed').waitFor();
  expect(sandbox.read(installed)).toContain('# Cut a release');
});

test("a note's file that cannot be read is listed with the reason", async () => {
  const clone = teammate.folder('clone');
  teammate.git(['clone', remote, clone]);
  teammate.write(join(clone, 'notes/shop/menu.md'), Buffer.from('Café', 'latin1'));
  for (const args of [['add', '.'], ['commit', '-m', 'Add a note'], ['push']]) teammate.git(args, clone);
  await sandbox.json(['team', 'pull'], { cwd: project });
  await window.expectRow('menu.md refused: It is not UTF-8');
  await window.screenshot('64-refused-note');
});

test("rolling back, trusting and leaving each ask first, and the teammate's note goes with the team", async () => {
  await window.chooseFromMenu(window.row('triage'), 'Roll Back');
  await window.press(window.dialog, 'Roll Back');
  await window.expectRow('triage skill · not in use');
  expect(existsSync(join(sandbox.home, INSTALLED))).toBe(false);
  await window.chooseFromMenu(window.row('crew'), 'Trust Team');
  await window.press(window.dialog, 'Trust');
  await window.expectRow('crew team · trusted');
  await window.chooseFromMenu(window.row('crew'), 'Leave Team');
  await window.press(window.dialog, 'Leave');
  await expect.poll(async () => (await window.rows()).join()).not.toMatch(/crew|Prices/);
});
