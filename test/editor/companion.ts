import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';

/** Installs another extension, which starts after ours, also in Restricted Mode. */
export function addCompanion(sandbox, source) {
  const folder = sandbox.folder('extensions/test.companion-1.0.0');
  const manifest = {
    ...{ publisher: 'test', name: 'companion', version: '1.0.0', main: 'main.js', engines: { vscode: '^1.101.0' } },
    activationEvents: ['onStartupFinished'],
    extensionDependencies: ['harness-hub.harness-hub'],
    capabilities: { untrustedWorkspaces: { supported: true } },
  };
  sandbox.write(join(folder, 'package.json'), JSON.stringify(manifest));
  sandbox.write(join(folder, 'main.js'), source);
}

/** Gives a way to run a function in the extension host of the only window. It is sent as text, and gets `require`. */
export function addProbe(sandbox) {
  const [request, reply] = ['request.js', 'reply.json'].map((name) => join(sandbox.root, name));
  addCompanion(
    sandbox,
    `const fs = require('node:fs');
    const [request, reply] = ${JSON.stringify([request, reply])};
    exports.activate = () => void setInterval(async () => {
      if (!fs.existsSync(request)) return;
      const source = fs.readFileSync(request, 'utf8');
      fs.rmSync(request);
      const outcome = await eval(source).then((result) => ({ result }), (error) => ({ failure: error.stack }));
      fs.writeFileSync(reply + '.new', JSON.stringify(outcome));
      fs.renameSync(reply + '.new', reply);
    }, 100);`,
  );
  return async (work, input = null) => {
    rmSync(reply, { force: true });
    renameSync(sandbox.write(`${request}.new`, `(${work})(require, ${JSON.stringify(input)})`), request);
    await vi.waitUntil(() => existsSync(reply), { timeout: 120_000 });
    const { result, failure } = JSON.parse(sandbox.read(reply));
    if (failure) throw new Error(failure);
    return result;
  };
}
