// Runs before every test file. The product edits files in the home folder, so no test may see the real one.
import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { clearedEnvironment } from './environment';

const home = mkdtempSync(join(tmpdir(), 'hh-'));
const environment = clearedEnvironment(home);
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, environment);
if (homedir() !== home) throw new Error('Refusing to run: the home folder is not the scratch one.');

fc.configureGlobal({ seed: 20270102 });
afterAll(() => rmSync(home, { recursive: true, force: true }));
