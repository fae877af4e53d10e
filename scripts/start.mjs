// Takes a fresh clone to a working hub: packages the extension, installs it, and connects harnesses on a yes.
import { spawnSync } from 'node:child_process';
import { basename, resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { parseArgs } from 'node:util';
import { EDITORS } from './editorCommands.mjs';
import { findProgram } from './findProgram.mjs';

const VSIX = resolve('harness-hub.vsix');
const CLI = 'dist/runtime/cli.mjs';

const options = readOptions();
buildPackage();
installExtension();
await connectHarnesses();

function readOptions() {
  try {
    return parseArgs({ options: { yes: { type: 'boolean', short: 'y' } } }).values;
  } catch (error) {
    console.error(`${error.message}\nUsage: npm start [-- --yes]`);
    process.exit(2);
  }
}

function buildPackage() {
  console.log('Building Harness Hub…');
  const { status, stdout, stderr } = spawnSync('npm run package', { shell: true, encoding: 'utf8' });
  if (status === 0) return;
  console.error(stdout + stderr);
  process.exit(1);
}

function installExtension() {
  const editor = findProgram(EDITORS);
  if (!editor) {
    console.log(`No editor was found on PATH (${EDITORS.join(', ')}).`);
    console.log('The hub will run headless: the first hook starts it.');
    console.log(`For the side bar, run "Extensions: Install from VSIX" in your editor and choose ${VSIX}`);
    return;
  }
  console.log(`Installing the extension into ${basename(editor)}…`);
  // On Windows an editor's command is a batch file, which only a shell can run.
  const shell = process.platform === 'win32';
  const [program, ...args] = [editor, '--install-extension', VSIX, '--force'].map((word) =>
    shell ? `"${word}"` : word,
  );
  if (spawnSync(program, args, { shell, stdio: ['ignore', 'inherit', 'inherit'] }).status === 0) return;
  console.error(`${editor} did not install ${VSIX}. Until it does, the hub runs headless.`);
  process.exitCode = 1;
}

async function connectHarnesses() {
  console.log();
  const { harnesses } = askCli('status');
  const isSettled = ({ state, updateAvailable }) => state === 'absent' || (state === 'connected' && !updateAvailable);
  // With nothing to consent to, `setup` only refreshes the copy of the runtime that hooks use.
  if (harnesses.every(isSettled)) return runCli('setup');
  // The whole diff is hundreds of lines, so a person who can ask for it gets the list of files first.
  if (process.stdin.isTTY) listChanges();
  else runCli('setup', '--dry-run');
  console.log(
    '\nOnce connected, prompts, answers and tool calls are stored on this machine with secrets redacted,\n' +
      "and recalled text is sent to each connected harness's model.",
  );
  if (options.yes || (await consents())) return runCli('setup');
  console.log('Nothing was connected. To connect, run `npm start -- --yes`, or "Harness Hub: Connect" in the editor.');
}

function listChanges() {
  for (const { id, changes = [], notes = [] } of askCli('setup', '--dry-run').harnesses) {
    if (changes.length > 0) console.log(`Connecting ${id} would`);
    for (const { action, path } of changes) console.log(`  ${action} ${path}`);
    for (const note of notes) console.log(`  Note: ${note}`);
  }
}

async function consents() {
  while (process.stdin.isTTY) {
    const answer = await ask('Connect? [y/N, or d for the diff] ');
    if (!/^d(iff)?$/i.test(answer)) return /^y(es)?$/i.test(answer);
    runCli('setup', '--dry-run');
  }
  return false;
}

async function ask(question) {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl+C and Ctrl+D close the terminal with no answer.
  const answer = await new Promise((done) => {
    terminal
      .on('close', () => done(''))
      .question(question)
      .then(done, () => done(''));
  });
  terminal.close();
  return answer.trim();
}

/** A harness whose config cannot be read makes the command fail, and the answer still covers the others. */
function askCli(...args) {
  const options = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: Infinity };
  return JSON.parse(spawnSync(process.execPath, [CLI, ...args, '--json'], options).stdout);
}

function runCli(...args) {
  if (spawnSync(process.execPath, [CLI, ...args], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
