// Runs before every live test file. A real harness must have no way to reach its vendor or an account.
import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';

const addressed = Object.keys(networkInterfaces());
const routes = readFileSync('/proc/net/route', 'utf8').trim().split('\n').slice(1);
if (addressed.join() !== 'lo' || routes.length > 0) {
  throw new Error(`Refusing to run with a network (${addressed.join(', ')}). Use "npm run test:live".`);
}
