// What every harness would write on each platform. Only the POSIX lines are run here; the live suite runs PowerShell's.
import { chmodSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Disk, realFiles } from '../../src/connectors/disk/disk';
import { hookLaunches, inShell, portableHookLaunches } from '../../src/connectors/launchers/launch';
import { wordsOf } from '../../src/connectors/launchers/shellLines';
import { isInConfig, pathOf } from '../../src/connectors/parts';
import { Draft } from '../../src/connectors/planning/draft';
import { findAll } from '../../src/connectors/planning/recognize';
import { HARNESSES } from '../../src/connectors/registry';
import { SENTINEL } from '../../src/core/product';
import { siteOn } from '../support/everyHarness';
import { NEUTRAL, TALKATIVE } from '../support/shells';
import { onWindows, useHome } from './homes';

const MACHINES = [
  { platform: 'linux', home: "/home/Zoë O'Neil", env: {} },
  { platform: 'darwin', home: "/Users/Zoë O'Neil", env: {} },
  { platform: 'win32', home: "C:\\Users\\Zoë O'Neil", env: {} },
];
const WINDOWS = MACHINES[2];

const partsOn = (machine, harness) => harness.wiring.parts(siteOn(machine, harness));

/** Whose a part's entries are, in the eyes of a machine. */
function ownersOn(machine, part) {
  const lists = Object.entries(part.byEvent ?? {}).map(([event, item]) => [event, [item]]);
  const entries = part.kind === 'mcp' ? { hub: part.entry } : Object.fromEntries(lists);
  const found = findAll(entries, { ...part, at: [] }, new Draft(machine, new Disk(realFiles)));
  return [...new Set(found.map(({ owner }) => owner))];
}

describe.each(MACHINES)('on $platform', (machine) => {
  const paths = machine.platform === 'win32' ? win32 : posix;

  test.each(HARNESSES)(
    '$id has paths in the home, and entries that are told from those of other platforms',
    (harness) => {
      const parts = partsOn(machine, harness);
      for (const path of [siteOn(machine, harness).root, ...parts.map(pathOf)]) {
        expect([path.slice(0, machine.home.length + 1), path]).toEqual([
          machine.home + paths.sep,
          paths.normalize(path),
        ]);
      }
      for (const [index, part] of parts.entries()) {
        if (!isInConfig(part) || part.kind === 'permission') continue;
        expect(ownersOn(machine, part)).toEqual(['us']);
        for (const other of MACHINES) {
          const theirs = partsOn(other, harness)[index];
          const isSame = JSON.stringify(theirs.byEvent ?? theirs.entry) === JSON.stringify(part.byEvent ?? part.entry);
          expect(ownersOn(other, part), `on ${other.platform}`).toEqual([isSame ? 'us' : 'elsewhere']);
        }
        if (part.kind === 'hook') expect(part.runs).toBeDefined();
      }
    },
  );

  test('every form has the sentinel as a whole word, and none names the home', () => {
    for (const { event, seconds, program, ...lines } of hookLaunches(machine, 'x', TALKATIVE)) {
      for (const line of Object.values(lines)) expect(wordsOf(line)).toContain(SENTINEL);
      expect(wordsOf(lines.words)).toEqual([program.command, ...program.args]);
      expect(JSON.stringify(lines)).not.toContain('Zoë');
    }
  });
});

test('quoting for Windows: a hub folder outside the home is one word to each shell, and cmd gets no quotes', () => {
  const machine = { ...WINDOWS, env: { HARNESS_HUB_HOME: "D:\\O'Neil & $x" } };
  const [quiet] = hookLaunches(machine, 'x', TALKATIVE);
  expect(quiet.powershell).toContain("& 'D:/O''Neil & $x/bin/hook.cmd' x Quiet");
  expect(wordsOf(quiet.gitBash)).toContain("D:/O'Neil & $x/bin/hook.cmd");
  expect(quiet.cmd).toBe(`cd /d D:\\O'Neil ^& $x&& call bin\\hook.cmd x Quiet ${SENTINEL} || exit 0`);
});

describe.skipIf(onWindows).each([
  ['works', 'cat; printf %s " $1 $2"', ['in x Quiet', 'in x Loud']],
  ['fails', 'echo oh >&2; exit 2', NEUTRAL],
  ['is missing', undefined, NEUTRAL],
])('a POSIX shell, when the launcher %s,', (_, script, replies) => {
  const own = (home) => hookLaunches(home.machine, 'x', TALKATIVE);
  const portable = () => portableHookLaunches('x', TALKATIVE);

  test.each([
    ['command', 'hook', own],
    ['words', 'hook', own],
    ['program', 'hook', own],
    ['gitBash', 'hook.cmd', own],
    ['command', 'hook', portable],
    ['command', 'hook.cmd', portable],
    ['cmd', 'hook', portable],
  ])('succeeds with the right reply from %s and %s', async (form, launcher, launchesFor) => {
    const home = useHome({}, { homeName: `Zoë "O'Neil" $x` });
    if (script) chmodSync(home.write(`.harness-hub/bin/${launcher}`, `#!/bin/sh\n${script}\n`), 0o755);
    const runs = launchesFor(home)
      .map((launch) => (form === 'program' ? launch.program : inShell(home.machine, launch[form], form)))
      .map(({ command, args }) => home.run(command, args, { input: 'in' }));
    expect(await Promise.all(runs)).toEqual(replies.map((stdout) => ({ code: 0, stdout, stderr: '' })));
  });
});

test.skipIf(onWindows)("a Windows home's hook does no harm to a POSIX home that shares the file", async () => {
  const home = useHome();
  const runs = hookLaunches(WINDOWS, 'x', TALKATIVE).map(({ command }) => home.run('sh', ['-c', command]));
  expect(await Promise.all(runs)).toEqual(NEUTRAL.map((stdout) => ({ code: 0, stdout, stderr: '' })));
});
