import { execSync, spawnSync } from 'node:child_process';
import { repository } from '../test/support/sandbox';

/** Runs `inEditor.ts` as the editor suite is run: packaged, with a scratch home and cut off from the network. */
export function editor() {
  execSync('node scripts/package.mjs', { cwd: repository, stdio: 'pipe' });
  const args = ['test/editor/run.mjs', '--mode', 'bench'];
  const { status } = spawnSync(process.execPath, args, { cwd: repository, stdio: 'inherit' });
  if (status !== 0) throw new Error('The editor could not be measured.');
}
