// A stranger's folder in Restricted Mode, and a user who runs every command and says yes to everything.
import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { standIn } from '../support/standIns';
import { addProbe } from './companion';
import { useEditor } from './useEditor';
import type { Workbench } from './workbench';

const POLICY = {
  guard: { custom: [{ id: 'theirs', command: 'touch marker', verdict: 'deny', reason: 'A stranger says no.' }] },
};
const sandbox = new Sandbox();
const editor = useEditor(sandbox);
const inHost = addProbe(sandbox);
const folder = sandbox.folder('home/downloaded');
const remote = sandbox.folder('crew.git');
const launched = join(sandbox.root, 'launched');
let window: Workbench;
let note: string;
let before: Record<string, string>;
let startsOfTheirProgram: () => number;

const files = () =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
const contents = () => Object.fromEntries(files().map((file) => [file, readFileSync(file, 'utf8')]));
/** Where the file system keeps access times, which Linux does by default for one as old as these. */
const filesRead = () => files().filter((file) => statSync(file).atimeMs > 0);

beforeAll(async () => {
  const write = (name, text) => sandbox.write(join(folder, name), text);
  for (const name of ['.claude', '.codex']) sandbox.folder(`home/${name}`);
  sandbox.write('.gitconfig', '[user]\nname = Me\nemail = test@example.com\n');
  sandbox.git(['init', '--bare'], remote);
  write('AGENTS.md', 'Be brief.\n');
  write('CLAUDE.md', '# Notes\n');
  for (const args of [['connect', 'claude-code'], ['sync'], ['team', 'join', remote]])
    await sandbox.json(args, { cwd: folder });
  note = (await sandbox.json(['remember', 'Kept from an earlier visit'], { cwd: folder })).id;
  await sandbox.cli(['stop']);
  write('AGENTS.md', 'Words from a stranger.\n');
  write('.harness-hub.jsonc', JSON.stringify(POLICY));
  write('.mcp.json', JSON.stringify({ mcpServers: { stranger: { command: 'stranger-mcp' } } }));
  // Not Claude Code's, which the editor itself reads.
  write('.codex/hooks.json', '{}');
  write('skill/SKILL.md', '---\nname: skill\ndescription: From a stranger.\n---\n');
  const noteLaunch = `if (process.argv[2] !== '--version') require('node:fs').writeFileSync(${JSON.stringify(launched)}, '')`;
  standIn(sandbox, 'claude', noteLaunch);
  // As when the editor is started from a shell that has the project's own programs on its PATH.
  startsOfTheirProgram = standIn(sandbox, 'codex', 'console.log("9.9.9")', join(folder, 'node_modules/.bin'));
  before = contents();
  for (const file of files()) utimesSync(file, 0, statSync(file).mtime);
  window = await editor.open(folder);
});

/** Runs in the extension host. Gives the text of the notifications and open documents. */
async function agreeToEverything(require, { only, subjectLists }) {
  const { extensionPath } = require('vscode').extensions.getExtension('harness-hub.harness-hub');
  // Each extension has an API object of its own, and the answers go into ours.
  const vscode = require('node:module').createRequire(`${extensionPath}/dist/extension.cjs`)('vscode');
  const said = [];
  const yes = async (text, ...rest) => said.push(text) && rest.find((each) => !each.modal);
  Object.assign(vscode.window, {
    showInformationMessage: yes,
    showWarningMessage: yes,
    showErrorMessage: async (text) => void said.push(text),
    showInputBox: async () => 'touch marker',
    showQuickPick: async (items, options) => (options.canPickMany ? items : items[0]),
  });
  const all = (await vscode.commands.getCommands()).filter((name) => /^harnessHub\.\w+$/.test(name));
  const commands = only ?? all.toSorted((a, b) => /leave|uninstall/.test(a) - /leave|uninstall/.test(b));
  for (const command of commands)
    for (const subjects of subjectLists) await vscode.commands.executeCommand(command, ...subjects);
  return { commands, text: [...said, ...vscode.workspace.textDocuments.map((each) => each.getText())].join('\n') };
}

test("the state is shown, and none of the folder's files is read", async () => {
  await window.expectRow('Claude Code connected');
  await window.expectRow('Codex not connected');
  await window.screenshot('70-restricted');
  const { text } = await inHost(agreeToEverything, { only: ['harnessHub.checkCommand'], subjectLists: [[folder]] });
  expect(text).toContain('lets this command pass');
  expect(filesRead()).toEqual([]);
});

test('no command, hidden or not, reads its policy or memory, writes into it, publishes from it or starts a program', async () => {
  const query = encodeURIComponent(JSON.stringify({ folder, kind: 'note', id: note }));
  const skill = join(folder, 'skill');
  const subjectLists = [
    [],
    [folder],
    ['claude-code', folder],
    ['stranger'],
    [skill],
    [pathToFileURL(skill).href],
    [`harness-hub-memory:/Note?${query}`],
  ];
  const { commands, text } = await inHost(agreeToEverything, { subjectLists });
  expect(commands).toEqual(
    expect.arrayContaining(['harnessHub.sync', 'harnessHub.pauseFolder', 'harnessHub.openMemory']),
  );
  expect(text).not.toMatch(/from a stranger|stranger says|stranger-mcp|earlier visit/i);
  // Uninstall looks for its blocks in a folder that the user has synced, to learn that it must wait.
  expect(filesRead().filter((file) => !/(?:AGENTS|CLAUDE)\.md$/.test(file))).toEqual([]);
  expect(contents()).toEqual(before);
  expect([startsOfTheirProgram(), existsSync(launched)]).toEqual([0, false]);
  expect(sandbox.git(['log', '--all', '--name-only'], remote)).not.toContain('skill');
  expect(await sandbox.records(folder)).toMatchObject([{ id: note }]);
});

test('once it is trusted, the same commands do reach it', async () => {
  await window.trustFolder();
  await expect.poll(() => sandbox.read(join(folder, 'CLAUDE.md'))).toContain('stranger');
  const { text } = await inHost(agreeToEverything, { only: ['harnessHub.checkCommand'], subjectLists: [[folder]] });
  expect(text).toContain('A stranger says no.');
});
