// Installs an editor and three harnesses, then runs the day with no network. The argument is the number of rounds.
import { spawnSync } from 'node:child_process';
import { codeServer } from '../editor/fetchEditor.mjs';
import { install } from '../live/install';
import { CREW } from './work';

const installed = Object.fromEntries(CREW.map((driver) => [driver.id, install(driver)]));
const provided = { installed, editor: codeServer(), rounds: Number(process.argv[2] ?? 24) };
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/day/vitest.config.mjs'];
const command = ['env', `HARNESS_HUB_TEST_DAY=${JSON.stringify(provided)}`, process.execPath, ...vitest];
process.exit(spawnSync(process.execPath, ['scripts/offline.mjs', ...command], { stdio: 'inherit' }).status ?? 1);
