import { existsSync } from 'node:fs';
import { afterAll, afterEach } from 'vitest';
import { startEditor } from './editors';
import { Workbench } from './workbench';

/** The editor of one test file. It starts with the first window, shows what a failed step saw, and ends with the sandbox. */
export function useEditor(sandbox, options?) {
  let editor: Awaited<ReturnType<typeof startEditor>>;
  const windows = [];

  afterEach(async ({ task }) => {
    if (task.result?.state !== 'fail') return;
    for (const [at, window] of windows.entries()) if (!window.page.isClosed()) await window.screenshot(`failed-${at}`);
    if (existsSync(sandbox.paths.log)) console.log(sandbox.read(sandbox.paths.log));
  });

  afterAll(async () => {
    await editor?.stop();
    await sandbox.dispose();
  });

  /** A window in which the extension may not have started. */
  const openBare = async (folder, checkout?) => {
    editor ??= await startEditor(sandbox, options);
    windows.push(new Workbench(await editor.open(folder, checkout)));
    return windows.at(-1);
  };
  return {
    openBare,
    open: async (folder): Promise<Workbench> => (await openBare(folder)).showHarnessesOnly(),
    close: (window) => editor.close(window.page),
  };
}
