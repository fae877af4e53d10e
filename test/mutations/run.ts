// Removes one protection at a time from a copy of the project, and expects the test for it to fail.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { clearedEnvironment } from '../support/environment';
import { repository } from '../support/sandbox';
import table from './mutations.json';

const scratch = mkdtempSync(join(tmpdir(), 'hh-mutations-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const copy = join(scratch, 'project');
const inCopy = { cwd: copy, env: clearedEnvironment(scratch), stdio: 'pipe' } as const;

const wanted = process.argv.slice(2).map(Number);
const rows = table.map((row, at) => ({ ...row, number: at + 1 }));
const chosen = rows.filter(({ number }) => wanted.length === 0 || wanted.includes(number));

copyProject();
const unchanged = resultsOf(chosen);
for (const row of chosen) {
  const trouble = troubleWith(row);
  console.log(`${trouble ? 'FAIL' : 'ok  '} ${row.number}. ${row.kind}${trouble ? `: ${trouble}` : ''}`);
  if (trouble) process.exitCode = 1;
}

function copyProject() {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const name of execFileSync('git', listing, { cwd: repository, encoding: 'utf8' }).split('\0')) {
    const isWanted = name && name !== 'node_modules' && existsSync(join(repository, name));
    if (isWanted) cpSync(join(repository, name), join(copy, name));
  }
  symlinkSync(join(repository, 'node_modules'), join(copy, 'node_modules'), 'junction');
}

function troubleWith(row) {
  const file = join(copy, row.file);
  const original = readFileSync(file, 'utf8');
  const pieces = original.split(row.replace);
  if (pieces.length !== 2) return `${row.file} holds the text ${pieces.length - 1} times`;
  if ([...new Set(statusesOf(row, unchanged))].join() !== 'passed') return 'its test does not pass to begin with';
  writeFileSync(file, pieces.join(row.with));
  try {
    return statusesOf(row, resultsOf([row])).includes('failed') ? undefined : 'no test fails';
  } finally {
    writeFileSync(file, original);
  }
}

/** Builds the copy, and runs the tests of these rows. */
function resultsOf(someRows) {
  const report = join(scratch, 'report.json');
  const titles = someRows.map(({ title }) => title.replace(/[^\w ]/g, '\\$&')).join('|');
  const options = ['-t', titles, '--reporter=json', `--outputFile=${report}`];
  rmSync(report, { force: true });
  execFileSync(process.execPath, ['esbuild.mjs'], inCopy);
  spawnSync(
    process.execPath,
    ['node_modules/vitest/vitest.mjs', 'run', ...someRows.map(({ test }) => test), ...options],
    inCopy,
  );
  return JSON.parse(readFileSync(report, 'utf8')).testResults;
}

function statusesOf({ test, title }, results) {
  const tests = results.find(({ name }) => name.endsWith(test))?.assertionResults ?? [];
  return tests.filter(({ fullName }) => fullName.includes(title)).map(({ status }) => status);
}
