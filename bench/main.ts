// `npm run bench [-- <part>... --locomo <file> --sizes 10000,100000]`. Figures are only comparable within one run.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { Sandbox } from '../test/support/sandbox';

// Each part is loaded when its turn comes. Starting a program from a large process is slower, and adds to its time.
const PARTS = {
  hooks: async () => (await import('./hooks')).hooks,
  relay: async () => (await import('./relay')).relay,
  messages: async () => (await import('./messages')).messages,
  workers: async () => (await import('./workers')).workers,
  handoff: async () => (await import('./handoff')).handoff,
  team: async () => (await import('./team')).team,
  machines: async () => (await import('./machines')).machines,
  commands: async () => (await import('./commands')).commands,
  setup: async () => (await import('./setup')).setup,
  wiring: async () => (await import('./wiring')).wiring,
  guard: async () => (await import('./guard')).guard,
  gateway: async () => (await import('./gateway')).gateway,
  recall: async () => (await import('./recall')).recall,
  experience: async () => (await import('./experience')).experience,
  editor: async () => (await import('./editor')).editor,
  scale: async () => (await import('./scale')).scale,
};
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
    await (await PARTS[name]())(sandbox, values);
  } finally {
    await sandbox.dispose();
  }
}
