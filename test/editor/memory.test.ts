// A user looks through their memory and takes control of it. The steps share an editor and build on each other.
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { sessionIn } from '../support/hooks';
import { daysAgo, importRecords } from '../support/records';
import { Sandbox } from '../support/sandbox';
import { standIn } from '../support/standIns';
import { useEditor } from './useEditor';
import type { Workbench } from './workbench';

const CENTS = 'Prices are whole cents, never floats';
const REFUNDS = 'Refunds are a cent short on split orders';
const MARKUP = '![chart](http://127.0.0.1/chart.png) $(bug) <b>bold</b>';
const sandbox = new Sandbox();
const project = join(sandbox.home, 'shop');
const worktree = join(sandbox.home, 'shop refunds');
const resumed = join(sandbox.root, 'resumed.json');
const editor = useEditor(sandbox, { settings: { 'editor.wordWrap': undefined } });
let window: Workbench;

beforeAll(async () => {
  const oldPlace = sandbox.folder('home/old-shop');
  sandbox.write(join(oldPlace, 'refund.py'), 'share = total / parts\ncents = floor(share)\n');
  sandbox.write(join(oldPlace, 'vendor/README.md'), 'Not ours.\n');
  sandbox.write(join(oldPlace, 'payroll/README.md'), 'Not for agents.\n');
  sandbox.git(['init'], oldPlace);
  sandbox.git(['commit', '--allow-empty', '-m', 'Start'], oldPlace);
  await importRecords(sandbox, [{ kind: 'note', harness: 'codex', text: CENTS, time: daysAgo(9) }], oldPlace);
  await importRecords(
    sandbox,
    [{ kind: 'note', text: 'Refunds of tickets take a week' }],
    sandbox.folder('home/tickets'),
  );
  await sandbox.cli(['stop']);
  renameSync(oldPlace, project);
  sandbox.git(['worktree', 'add', '-b', 'refunds', worktree], project);
  for (const folder of ['.claude', '.codex']) sandbox.folder(`home/${folder}`);
  const report = `JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd() })`;
  const script = `if (process.argv[2] !== '--version') require('node:fs').writeFileSync(${JSON.stringify(resumed)}, ${report})`;
  standIn(sandbox, 'claude', script);
  window = await editor.open(project);
  await window.widenSideBar(500);
  await window.toggleView('Harnesses');
  await window.toggleView('Memory');
});

const expectNoRow = (text) => expect.poll(() => window.rows()).not.toContainEqual(expect.stringContaining(text));
const expectPicks = (...texts) =>
  expect.poll(() => window.picks.allTextContents()).toEqual(texts.map((text) => expect.stringContaining(text)));
const welcome = () => window.page.locator('.sidebar .welcome-view-content:visible');
const pausedItem = () => window.page.locator('[id="harness-hub.harness-hub.paused"]');
const texts = async () => (await sandbox.records(project)).map(({ text }) => text);
const turn = (session, harness, days, kind, text, more?) => ({
  session,
  harness,
  time: daysAgo(days),
  kind,
  text,
  branch: 'main',
  ...more,
});

test('Restricted Mode reads no memory', async () => {
  await welcome().getByText('until you trust the folder').waitFor();
  await window.run('Harness Hub: Search Memory');
  await window.toasts('until you trust it').waitFor();
  // Reading a project's memory would have made its folder in the store.
  expect(sandbox.hubFilesHolding(JSON.stringify(join(project, '.git')))).toEqual([]);
  await window.trustFolder();
});

test('the empty view offers an import, and the memory of a project that moved', async () => {
  await welcome().getByRole('button', { name: 'Import History' }).waitFor();
  await window.screenshot('30-memory-empty');
  await window.press(welcome(), 'Reunite with Its Memory');
  await window.press(window.dialog, 'Reunite');
  await window.expectRow(CENTS);
});

test('sessions appear as hooks fire, newest first, and open as plain read-only text', async () => {
  await importRecords(
    sandbox,
    [
      turn('s-tax', 'codex', 2, 'prompt', 'Add tax to the invoice export'),
      turn('s-tax', 'codex', 2, 'answer', `Invoices now show tax. ${MARKUP}`),
      turn('--yolo', 'claude-code', 3, 'prompt', 'Speed up the checkout tests'),
      turn('s-gone', 'claude-code', 5, 'prompt', 'Move the cart to Redis', { cwd: join(sandbox.home, 'gone') }),
    ],
    project,
  );
  const session = sessionIn(sandbox, { id: 's-refunds', cwd: worktree });
  expect(await session.start()).toContain(CENTS);
  await session.prompt(REFUNDS);
  await session.fire('PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
    error: 'expected 1000, got 999',
  });
  await session.fire('PostToolUse', {
    tool_name: 'Edit',
    tool_input: { file_path: join(worktree, 'refund.py') },
    tool_response: '',
  });
  await session.shell('npm test', '42 passed');
  await session.answer('Each share was rounded down. The last one now takes the remainder.');
  await window.expectRow(`${REFUNDS} Claude Code · just now · refunds`);
  expect((await window.rows()).slice(3, 5)).toEqual([
    expect.stringContaining(REFUNDS),
    expect.stringContaining('Add tax'),
  ]);

  await window.row('Add tax').click();
  await window.expectText('![chart](http://127.0.0.1/chart.png)');
  await window.page.locator('.editor-instance .view-lines').click();
  await window.page.keyboard.type('x');
  await window.page.getByText('Cannot edit in read-only editor').first().waitFor();
});

test('a session shows what was injected into it, and its size', async () => {
  await window.clickInline(REFUNDS, 'Show What Was Injected');
  await window.expectText(CENTS);
  expect(await window.editorText()).toMatch(/Injected +about [1-9]\d+ tokens/);
  await window.screenshot('31-injected');
});

test('a note is written, pinned, and edited over several lines', async () => {
  await window.run('Harness Hub: New Note');
  await window.answer('What should your agents know?', 'Keep commit subjects short');
  await window.pick('Personal');
  await window.expectRow('Keep commit subjects short personal');
  await window.clickInline(CENTS, 'Pin Note');
  await expect.poll(async () => (await window.rows())[1]).toContain(CENTS);

  await window.clickInline(CENTS, 'Edit Note');
  await expect.poll(() => window.editorText()).toBe(CENTS);
  await window.page.locator('.editor-instance .view-lines').click();
  await window.page.keyboard.insertText('.\nRound once.');
  await window.page.keyboard.press('ControlOrMeta+s');
  await window.expectRow('floats. Round');
  expect(await sandbox.records(project)).toContainEqual(
    expect.objectContaining({ text: `${CENTS}.\nRound once.`, pinned: true }),
  );
  await window.tidy();
  await window.row(REFUNDS).click();
  await window.expectText('Changed refund.py');
  await window.page.mouse.move(900, 700);
  await window.page.getByText('Remembered').waitFor({ state: 'hidden' });
  await window.screenshot('32-memory');
});

test('a session resumes in its own harness and worktree, or says why it cannot', async () => {
  const refusals = {
    'Speed up': 'could be read as an option',
    'Move the cart': 'folder is gone',
    'Add tax': "not on the editor's PATH",
  };
  for (const [row, reason] of Object.entries(refusals)) {
    await window.clickInline(row, 'Resume Session');
    await window.toasts(reason).waitFor();
  }
  expect(existsSync(resumed)).toBe(false);
  await window.tidy();
  await window.clickInline(REFUNDS, 'Resume Session');
  await expect
    .poll(() => JSON.parse(sandbox.read(resumed)))
    .toEqual({ args: ['--resume', 's-refunds'], cwd: worktree });
  await window.page.locator('.part.panel').waitFor({ state: 'hidden' });
});

test('Remember Selection notes the file and lines, and the file can be asked about', async () => {
  await window.openFile('refund.py');
  await window.page.keyboard.press('ControlOrMeta+a');
  await window.chooseFromMenu(window.page.locator('.editor-instance .view-line').first(), 'Remember Selection', {
    x: 20,
    y: 8,
  });
  await window.pick('For This Project');
  await expect.poll(texts).toContain('refund.py:1-2\nshare = total / parts\ncents = floor(share)');
  await window.chooseFromMenu(window.page.locator('.tab.active'), 'What Do My Agents Know About This File?');
  await expectPicks('refund.py:1-2', 'Each share was rounded down', 'Edit refund.py');
  await window.screenshot('33-about-file');
  await window.page.keyboard.press('Escape');
});

test('search narrows by harness, time and kind, and widens to all projects', async () => {
  await window.run('Harness Hub: Search Memory');
  await window.pressTitleButton('Filter by Harness');
  await window.pick('Codex');
  await expectPicks(CENTS, '<b>bold</b>', 'Add tax');
  expect(await window.picks.locator('.codicon-bug').count()).toBe(0);
  await window.pressTitleButton('Filter by Time');
  await window.answer('Since when?', 'yesterday');
  await expectPicks(CENTS);
  await window.pressTitleButton('Filter by Harness');
  await window.pick('Any');
  await window.pressTitleButton('Filter by Kind');
  await window.pick('note');
  await window.page.getByPlaceholder("Search this project's").fill('tickets');
  await expectPicks('Nothing found');
  await window.pressTitleButton('Search All Projects');
  await expectPicks('in tickets');
  await window.screenshot('34-search');
  await window.picks.click();
  await window.expectText('Refunds of tickets take a week');
});

test('forgetting asks first, and takes the text off the screen and out of every file', async () => {
  await window.pressTitleButton('Forget…');
  await window.press(window.dialog, 'Forget');
  await window.expectText('no longer in memory');
  expect(sandbox.hubFilesHolding('take a week')).toEqual([]);

  await window.clickInline(CENTS, 'Edit Note');
  await window.expectText(CENTS);
  await window.page.locator('.editor-instance .view-lines').click();
  await window.page.keyboard.insertText(' Unsaved.');
  await window.clickInline(CENTS, 'Forget…');
  await window.press(window.dialog, 'Cancel');
  expect(await texts()).toContainEqual(expect.stringContaining(CENTS));
  await window.clickInline(CENTS, 'Forget…');
  await window.screenshot('35-forget');
  await window.press(window.dialog, 'Forget');
  await expect.poll(() => window.page.locator('.tab.dirty').count()).toBe(0);
  expect(await window.editorText()).not.toContain(CENTS);
  expect(sandbox.hubFilesHolding(CENTS)).toEqual([]);

  await window.row(REFUNDS).click();
  await window.expectText('Each share');
  await window.clickInline(REFUNDS, 'Forget…');
  await window.press(window.dialog, 'Forget');
  await window.expectText('no longer in memory');
  await expect.poll(() => sandbox.hubFilesHolding('Each share')).toEqual([]);
});

test('what is forgotten elsewhere leaves an open session, and a note that is being edited', async () => {
  await window.row('Add tax').click();
  await window.expectText('Invoices now show tax');
  const { id } = (await sandbox.records(project)).find(({ text }) => text.includes(MARKUP));
  await sandbox.cli(['forget', id], { cwd: project });
  await expect.poll(() => window.editorText()).not.toContain('Invoices now show tax');

  const note = await sandbox.json(['remember', 'Staging is rebuilt nightly'], { cwd: project });
  await window.clickInline('Staging', 'Edit Note');
  await expect.poll(() => window.editorText()).toBe('Staging is rebuilt nightly');
  await sandbox.cli(['forget', note.id], { cwd: project });
  await expect.poll(() => window.editorText()).toBe('');
});

test('capture pauses in the project, everywhere, or in the selected folders, and shows it', async () => {
  const isCaptured = async (text, cwd = project) => {
    await sessionIn(sandbox, { cwd }).prompt(text);
    return (await texts()).includes(text);
  };
  const resume = async (scope) => {
    await pausedItem().click();
    await window.pick(scope);
    await pausedItem().waitFor({ state: 'hidden' });
  };
  for (const scope of ['In This Project', 'Everywhere']) {
    await window.run('Harness Hub: Pause Capture…');
    await window.pick(scope);
    await window.expectRow('Capture is paused');
    expect(await isCaptured(`Said while paused ${scope}`)).toBe(false);
    await window.screenshot('36-paused');
    await resume(scope);
    await expectNoRow('Capture is paused');
  }
  await window.run('View: Show Explorer');
  await window.row('payroll').click();
  await window.row('vendor').click({ modifiers: ['ControlOrMeta'] });
  await window.chooseFromMenu(window.row('vendor'), 'Pause Capture in This Folder');
  await pausedItem().waitFor();
  for (const name of ['vendor', 'payroll'])
    expect(await isCaptured(`Said in ${name}`, join(project, name))).toBe(false);
  expect(await isCaptured('Said beside vendor')).toBe(true);
  await window.chooseFromMenu(window.row('payroll'), 'Resume Capture in This Folder');
  await pausedItem().waitFor({ state: 'hidden' });
  await window.row('vendor').click();
  await window.chooseFromMenu(window.row('vendor'), 'Pause Capture in This Folder');
  await resume('In vendor');
  await window.chooseFromMenu(window.row('refund.py'), 'What Do My Agents Know About This File?');
  await expectPicks('refund.py:1-2');
  await window.page.keyboard.press('Escape');
  await window.run('Harness Hub: Focus on Memory View');
});

test('a project is limited to chosen harnesses', async () => {
  await window.run('Harness Hub: Limit This Project to Harnesses…');
  await window.pick('Codex');
  await window.press(window.page.locator('.quick-input-widget'), 'OK');
  await window.expectRow('Limited to chosen harnesses Codex');
  expect(await sessionIn(sandbox, { id: 'shut-out', cwd: project }).start()).toBe('');
});

test('ten thousand sessions come a page at a time, and a huge one opens by its ends', async () => {
  const many = Array.from({ length: 10_000 }, (_, n) =>
    turn(`many-${n}`, 'codex', 10 + n / 100, 'prompt', `Old task ${n}`),
  );
  const huge = Array.from({ length: 2000 }, (_, n) => turn('huge', 'codex', 1, 'prompt', `Long haul step ${n}`));
  await importRecords(sandbox, [...many, ...huge], project);
  await window.expectRow('Sessions 10,005');
  await window.row('Long haul').click();
  await window.expectText('2000 records');
  await window.scrollTo('Show More');
  await window.expectRow('Show More 9,955 older');
  await window.row('Show More').click();
  await window.scrollTo('9,905 older');
  await window.page.locator('.tab.active').click();
  await window.page.keyboard.press(process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End');
  await window.expectText('Long haul step 1999');
  expect((await window.cursor()).line).toBeLessThan(1000);
});

test('forgetting the project leaves only the personal notes', async () => {
  await window.run('Harness Hub: Forget This Project…');
  await window.press(window.dialog, 'Forget');
  await window.expectText('no longer in memory');
  await window.expectRow('Sessions 0');
  await window.expectRow('Keep commit subjects short');
  expect(sandbox.hubFilesHolding('Long haul')).toEqual([]);
});
