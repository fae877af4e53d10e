// Runs before every test file but the live ones. `doctor` and the editor start the harnesses that they find on PATH,
// so PATH holds only the tools that tests need.
import { existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { findProgram } from '../../scripts/findProgram.mjs';
import { HARNESSES } from '../../src/connectors/registry';

const TOOLS = [
  'git perl sh bash dash zsh fish pwsh powershell cmd unshare ip ps',
  'basename cat chmod cp dirname env false ls mkdir mkfifo printf readlink rm sleep touch true uname',
].flatMap((names) => names.split(' '));

const folder = mkdtempSync(join(tmpdir(), 'hh-tools-'));
const found = TOOLS.map((name) => [name, findProgram([name])]).filter(([, program]) => program);
const tools = [['node', process.execPath], ...found];

if (process.platform === 'win32') {
  // A link needs a privilege there, so whole folders stay, unless a harness is in them too.
  const holdsHarness = (place) =>
    HARNESSES.some(({ program }) => ['.exe', '.cmd', '.bat'].some((end) => existsSync(join(place, program + end))));
  const places = new Set(tools.map(([, program]) => dirname(program)));
  process.env.PATH = [...places].filter((place) => !holdsHarness(place)).join(delimiter);
} else {
  for (const [name, program] of tools) symlinkSync(program, join(folder, name));
  process.env.PATH = folder;
}

afterAll(() => rmSync(folder, { recursive: true, force: true }));
