// The Windows commands under a real PowerShell. A shell script stands in for hook.cmd, which needs Windows.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { hookLaunches, inShell, portableHookLaunches } from '../../src/connectors/launchers/launch';
import { NEUTRAL, TALKATIVE } from '../support/shells';
import { useSandbox } from '../support/useSandbox';

const WINDOWS = { platform: 'win32', home: 'C:\\Users\\a', env: {} };
const MOVED = 'the ‘hub’ of $x';
const ENVIRONMENT = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off', LANG: 'C.UTF-8' };

const usual = hookLaunches(WINDOWS, 'x', TALKATIVE);
const moved = hookLaunches({ ...WINDOWS, env: { HARNESS_HUB_HOME: MOVED } }, 'x', TALKATIVE);

describe.each([
  ['works', 'cat; printf %s " $1 $2"', ['in x Quiet', 'in x Loud']],
  ['fails', 'echo oh >&2; exit 2', NEUTRAL],
  ['is missing', undefined, NEUTRAL],
])('PowerShell, when the launcher %s,', (_, script, replies) => {
  test.each([
    ['command', 'the usual', usual],
    ['powershell', 'the usual', usual],
    ['program', 'the usual', usual],
    ['words', 'the usual', usual],
    ['command', 'a moved', moved],
    ['words', 'a moved', moved],
    ['command', "a project's", portableHookLaunches('x', TALKATIVE)],
  ])('succeeds with the right reply from %s for %s hub', async (form, _hub, launches) => {
    const home = useSandbox({ homeName: "Zoë O'Neil $x" });
    const launcher = join(launches === moved ? MOVED : '.harness-hub', 'bin/hook.cmd');
    if (script) chmodSync(home.write(launcher, `#!/bin/sh\n${script}\n`), 0o755);
    for (const [index, launch] of launches.entries()) {
      const { command, args } = form === 'program' ? launch.program : inShell(WINDOWS, launch[form], form);
      const ran = await home.run(inject('powerShell'), args, { input: 'in', env: ENVIRONMENT });
      expect([command, ran.code, ran.stdout.trim(), ran.stderr]).toEqual(['powershell', 0, replies[index], '']);
    }
  });
});
