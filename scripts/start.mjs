// Takes a fresh clone to a working hub: packages the extension, installs it, and connects harnesses on a yes.
import { execFileSync, spawnSync } from 'node:child_process';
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
  const { harnesses } = JSON.parse(execFileSync(process.execPath, [CLI, 'status', '--json'], { encoding: 'utf8' }));
  const isSettled = ({ state, updateAvailable }) => state === 'absent' || (state === 'connected' && !updateAvailable);
  // With nothing to consent to, `setup` only refreshes the copy of the runtime that hooks use.
  if (harnesses.every(isSettled)) return runCli('setup');
  runCli('setup', '--dry-run');
  console.log(
    '\nOnce connected, prompts, answers and tool calls are stored on this machine with secrets redacted,\n' +
      "and recalled text is sent to each connected harness's model.",
  );
  if (options.yes || (await saysYes('Connect? [y/N] '))) return runCli('setup');
  console.log('Nothing was connected. To connect, run `npm start -- --yes`, or "Harness Hub: Connect" in the editor.');
}

async function saysYes(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl+C and Ctrl+D close the terminal with no answer.
  const answer = await new Promise((done) => {
    terminal
      .on('close', () => done(''))
      .question(question)
      .then(done, () => done(''));
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

function runCli(...args) {
  if (spawnSync(process.execPath, [CLI, ...args], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
