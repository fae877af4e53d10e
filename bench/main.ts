// `npm run bench [-- <part>...]`. Figures are only comparable within one run.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { Sandbox } from '../test/support/sandbox';
import { commands } from './commands';
import { hooks } from './hooks';
import { setup } from './setup';

const PARTS = { hooks, commands, setup };
const { positionals } = parseArgs({ allowPositionals: true });

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  if (!Object.hasOwn(PARTS, name)) throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);
  console.log(`\n${name}`);
  const sandbox = new Sandbox();
  try {
    sandbox.folder('home/.claude');
    sandbox.git(['init']);
    await PARTS[name](sandbox);
  } finally {
    await sandbox.dispose();
  }
}
