import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron, chromium, type ElectronApplication } from 'playwright-core';
import { inject } from 'vitest';
import { repository } from '../support/sandbox';

const VSIX = join(repository, 'harness-hub.vsix');

const SETTINGS = {
  'breadcrumbs.enabled': false,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.wordWrap': 'on',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.banner': 'never',
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'window.dialogStyle': 'custom',
  'window.title': '${rootName}',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/**
 * A real editor with the packaged extension, living in the sandbox. `open(folder, checkout?)` gives a window's page,
 * with a checkout loaded as F5 loads it.
 */
export function startEditor(sandbox, { settings = {}, isInstalled = true } = {}) {
  const editor = inject('editor');
  const data = sandbox.folder('editor');
  sandbox.write(join(data, 'User/settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
  const profile = ['--user-data-dir', data, '--extensions-dir', sandbox.folder('extensions')];
  return (editor.kind === 'desktop' ? startDesktop : startCodeServer)(sandbox, editor, profile, isInstalled);
}

async function startCodeServer(sandbox, { node, entry, browser }, profile, isInstalled) {
  // Without VSCODE_CLI, extensions would get a login shell's PATH, and so the harnesses of this machine.
  const env = { ...sandbox.env, TMPDIR: sandbox.folder('tmp'), EXTENSIONS_GALLERY: '{}', VSCODE_CLI: '1' };
  if (isInstalled) await install(sandbox, node, [entry, ...profile], { env });
  const flags = '--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy';
  const server = spawn(node, [entry, ...profile, ...flags.split(' ')], { env, detached: true });
  const address = await new Promise((done, fail) => {
    let output = '';
    const read = (text) => {
      output += text;
      const [, url] = /listening on (http:\S+)\s/.exec(output) ?? [];
      if (url) done(url);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('exit', () => fail(new Error(`code-server ended: ${output}`)));
  });
  // The browser's start script needs the system's tools. The extension runs in the server, which sees none of them.
  const chrome = await chromium.launch({ executablePath: browser, env: { ...env, PATH: '/usr/bin:/bin' } });
  const context = await chrome.newContext({ viewport: { width: 1280, height: 760 } });
  return {
    async open(folder, checkout) {
      const page = await context.newPage();
      const development = ['extensionDevelopmentPath', `vscode-remote://${new URL(address).host}${checkout}`];
      const query = new URLSearchParams({ folder, ...(checkout && { payload: JSON.stringify([development]) }) });
      await page.goto(`${address}?${query}`, { timeout: 120_000 });
      return page;
    },
    async close(page) {
      // A tab that just vanishes leaves its extension host waiting for it to come back.
      await page.goto('about:blank');
      await page.close();
    },
    async stop() {
      await chrome.close();
      process.kill(-server.pid, 'SIGKILL');
      await once(server, 'exit');
    },
  };
}

async function startDesktop(sandbox, { executable, display }, profile, isInstalled) {
  const env = { ...sandbox.env, ...display };
  const shell = process.platform === 'win32';
  const cli = resolveCliPathFromVSCodeExecutablePath(executable);
  if (isInstalled) await install(sandbox, cli, profile, { env, shell });
  let app: ElectronApplication;
  return {
    async open(folder, checkout) {
      const what = [...(checkout ? [`--extensionDevelopmentPath=${checkout}`] : []), folder];
      if (app?.windows().length) {
        const opening = sandbox.run(cli, [...profile, '--new-window', ...what], { env, shell });
        return (await Promise.all([app.waitForEvent('window'), opening]))[0];
      }
      // Left to itself, the editor would take its environment from a login shell, and its secrets from the keychain.
      const flags = ['--force-disable-user-env', '--use-inmemory-secretstorage', '--no-sandbox'];
      app = await _electron.launch({ executablePath: executable, args: [...profile, ...flags, ...what], env });
      return app.firstWindow();
    },
    close: async (page) => (await app.browserWindow(page)).evaluate((window) => window.close()),
    stop: () => app?.close(),
  };
}

async function install(sandbox, program, args, options) {
  const { code, stdout, stderr } = await sandbox.run(program, [...args, '--install-extension', VSIX], options);
  if (code !== 0) throw new Error(`The extension was not installed: ${stdout}${stderr}`);
}
