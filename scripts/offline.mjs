// Runs a command in a network namespace that has loopback only, with a scratch home and a cleared environment.
// Real editors and harnesses run this way, so that they can reach neither an account nor the user's own files.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const KEPT_VARIABLES = ['PATH', 'HARNESS_HUB_TEST_CACHE', 'CI', 'TERM', 'NO_COLOR'];
// An ordinary user's PATH often lacks the folders that hold `ip`.
const START_LOOPBACK = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';

const command = process.argv.slice(2);
if (command.length === 0) {
  console.error('Usage: node scripts/offline.mjs <command> [args…]');
  process.exit(2);
}

const home = mkdtempSync(join(tmpdir(), 'hh-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

const kept = Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT_VARIABLES.includes(name)));
const child = spawn(
  'unshare',
  [process.getuid?.() === 0 ? '-n' : '-rn', 'sh', '-c', START_LOOPBACK, 'sh', ...command],
  {
    env: { ...kept, HOME: home, LANG: 'C.UTF-8' },
    stdio: 'inherit',
  },
);

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
child.on('exit', (code) => process.exit(code ?? 1));
child.on('error', (error) => {
  console.error(`A network namespace needs Linux with unshare (util-linux) and ip (iproute2): ${error.message}`);
  process.exit(1);
});
