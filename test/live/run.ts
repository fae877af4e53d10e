// Installs the chosen harnesses, then runs the suite with no network. Further arguments go to Vitest.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { cachedCondaPackage } from '../../scripts/cachedPackage.mjs';
import { drivers } from './harnesses';
import { install } from './install';

const args = process.argv.slice(2);
const isQuickRun = !args.includes('--all') && !args.includes('--only');
const installed = Object.fromEntries(chosenDrivers().map((driver) => [driver.id, install(driver)]));
const powerShell = join(cachedCondaPackage('powershell', '7.6.6'), 'bin/pwsh');
const sqliteNode = join(cachedCondaPackage('nodejs', 22), 'bin/node');
const setting = `HARNESS_HUB_TEST_PROGRAMS=${JSON.stringify({ installed, isQuickRun, powerShell, sqliteNode })}`;
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/live/vitest.config.mjs', ...args];
const { status } = spawnSync(process.execPath, ['scripts/offline.mjs', 'env', setting, process.execPath, ...vitest], {
  stdio: 'inherit',
});
process.exit(status ?? 1);

function chosenDrivers() {
  if (takeOption('--all', 0)) return drivers;
  const only = takeOption('--only', 1);
  if (!only) return drivers.filter(({ quick }) => quick);
  return (only[0] ?? '').split(',').map((id) => drivers.find((driver) => driver.id === id) ?? refuse(id));
}

/** Removes an option from the arguments, and gives its values. */
function takeOption(name: string, valueCount: number) {
  return args.includes(name) ? args.splice(args.indexOf(name), 1 + valueCount).slice(1) : undefined;
}

function refuse(id: string): never {
  console.error(`There is no live harness "${id}". Choose from: ${drivers.map((driver) => driver.id).join(', ')}.`);
  process.exit(2);
}
