// Runs the suite in a real editor. Further arguments go to vitest.
import { spawnSync } from 'node:child_process';
import { codeServer, desktop } from './fetchEditor.mjs';

const extra = process.argv.slice(2).filter((argument) => argument !== '--desktop');
const onDesktop = process.argv.includes('--desktop') || process.platform !== 'linux';
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/editor/vitest.config.mjs', ...extra];

const editor = onDesktop ? await desktop() : codeServer();
const setting = `HARNESS_HUB_TEST_EDITOR=${JSON.stringify(editor)}`;
const { status } = onDesktop
  ? spawnSync(process.execPath, vitest, {
      stdio: 'inherit',
      env: { ...process.env, HARNESS_HUB_TEST_EDITOR: JSON.stringify(editor) },
    })
  : spawnSync(process.execPath, ['scripts/offline.mjs', 'env', setting, process.execPath, ...vitest], {
      stdio: 'inherit',
    });
process.exit(status ?? 1);
