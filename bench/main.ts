// `npm run bench [-- <part>... --locomo <file> --sizes 10000,100000]`. Figures are only comparable within one run.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { Sandbox } from '../test/support/sandbox';
import { commands } from './commands';
import { gateway } from './gateway';
import { guard } from './guard';
import { hooks } from './hooks';
import { recall } from './recall';
import { scale } from './scale';
import { setup } from './setup';

const PARTS = { hooks, guard, commands, setup, recall, scale, gateway };
const options = { locomo: { type: 'string' }, sizes: { type: 'string' } };
const { positionals, values } = parseArgs({ options, allowPositionals: true });

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  if (!Object.hasOwn(PARTS, name)) throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);
  console.log(`\n${name}`);
  const sandbox = new Sandbox();
  try {
    sandbox.folder('home/.claude');
    sandbox.git(['init']);
    await PARTS[name](sandbox, values);
  } finally {
    await sandbox.dispose();
  }
}
