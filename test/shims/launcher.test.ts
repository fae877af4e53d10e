import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { installedRuntime, runtimeRecordFile } from '../../src/core/runtime';
import { claimEndpoint } from '../../src/hookServer/socket/endpoint';
import { listen } from '../../src/hookServer/socket/listener';
import { PATIENCE_SECONDS } from '../../src/shims/hookHeader';
import { installRuntime, unregisterCopy } from '../../src/shims/install';
import { posixLaunchers } from '../../src/shims/posixLaunchers';
import { clientOf, launch, sessionIn, useInstalled } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';

const isPosix = process.platform !== 'win32';
const texts = async (sandbox) => (await sandbox.records()).map(({ text }) => text);

async function scriptedHub(sandbox, handle) {
  const listener = await listen(claimEndpoint(sandbox.machine), handle);
  onTestFinished(() => listener.stopListening());
  return listener;
}

describe.each([
  ['the pipe', () => {}],
  ['the Node client', (sandbox) => rmSync(join(sandbox.paths.bin, 'pipe.pl'), { force: true })],
])('%s', (_name, prepare) => {
  const setUp = (options?) => {
    const sandbox = useInstalled(options);
    prepare(sandbox);
    return sandbox;
  };

  test.each(["Zoë's home $HOME", 'a-very-long-name-'.repeat(8)])(
    'quoting: works in a home named %s',
    async (homeName) => {
      const sandbox = setUp({ homeName });
      await sessionIn(sandbox).prompt('starts the hub');
      await sessionIn(sandbox).prompt('finds it running');
      expect(await clientOf(sandbox).running()).toMatchObject({ host: 'headless' });
      expect(await texts(sandbox)).toEqual(['starts the hub', 'finds it running']);
    },
  );

  test('passes bytes unchanged, waits when told to, and forwards only the listed variables', async () => {
    const sandbox = setUp();
    const requests = [];
    const hub = await scriptedHub(sandbox, async (request, { wait }) => {
      requests.push(request);
      wait(60);
      await delay(PATIENCE_SECONDS * 1000 + 300);
      return { kind: 'ok', text: request.body.toString() };
    });
    const input = `ünïcødé 日本語 🙂\r\n${'x'.repeat(300_000)}`;
    const env = {
      PERL_UNICODE: '',
      PERL5OPT: '-Mmissing',
      LC_ALL: 'xx_XX',
      API_KEY: 'k',
      HARNESS_HUB_DISABLE: 'relay',
    };
    const { code, stdout } = await launch(sandbox, 'codex', 'Stop', input, { env });
    hub.stopListening();
    expect([code, stdout === input, requests.length]).toEqual([0, true, 1]);
    expect(Object.keys(requests[0].header).filter((name) => name.startsWith('env.'))).toEqual([
      'env.HARNESS_HUB_DISABLE',
    ]);
  });

  test('slow or blocking hook: a hub that never answers costs no event, and the spool holds no secret', async () => {
    const sandbox = setUp();
    const frozen = await scriptedHub(sandbox, () => new Promise(() => {}));
    expect(await sessionIn(sandbox).prompt('log in with PASSWORD=sunshine')).toBe('');
    expect(readdirSync(sandbox.paths.spool)).toHaveLength(1);
    expect(sandbox.hubFilesHolding('sunshine')).toEqual([]);
    frozen.stopListening();
    expect(await texts(sandbox)).toEqual(['log in with PASSWORD=[redacted]']);
    expect(readdirSync(sandbox.paths.spool)).toEqual([]);
  });

  test.runIf(isPosix)('slow or blocking hook: stdin that never closes does not hold it', async () => {
    const sandbox = setUp();
    const hook = spawn(join(sandbox.paths.bin, 'hook'), ['codex', 'UserPromptSubmit'], { env: sandbox.env });
    hook.stdin.write(JSON.stringify({ session_id: 's', cwd: sandbox.project, prompt: 'left open' }));
    expect((await once(hook, 'exit'))[0]).toBe(0);
    expect(await texts(sandbox)).toEqual(['left open']);
  });

  test('bad payloads end quietly, and byte order marks or an oversized end cost no event', async () => {
    const sandbox = setUp();
    const head = `{"session_id":"s","cwd":${JSON.stringify(sandbox.project)},"tool_name":"Bash","tool_input":`;
    const payloads = [
      '',
      'null',
      head,
      '{"session_id":7,"cwd":[]}',
      '['.repeat(200_000),
      `\ufeff\ufeff${head}{"command":"marked"}}`,
      `${head}{"command":"huge"},"tool_response":"${'output '.repeat(3_000_000)}"}`,
    ];
    for (const payload of payloads) {
      expect(await launch(sandbox, 'claude-code', 'PostToolUse', payload)).toMatchObject({ code: 0, stdout: '' });
    }
    // The payload that ends before its arguments still names its tool.
    expect((await sandbox.records()).map(({ tool }) => tool.command)).toEqual(['', 'marked', 'huge']);
  });
});

describe.runIf(isPosix)('missing runtime', () => {
  const withNodes = (sandbox, nodes) => {
    const launchers = posixLaunchers(sandbox.machine, { ...installedRuntime(sandbox.paths), ...nodes });
    sandbox.write(join(sandbox.paths.bin, 'run-node'), launchers['run-node']);
    return (PATH) =>
      sandbox.run(join(sandbox.paths.bin, 'run-node'), ['-p', 'process.env.ELECTRON_RUN_AS_NODE'], { env: { PATH } });
  };

  test("the chain is the recorded Node, the editor's, PATH, then one line in the log", async () => {
    const sandbox = useInstalled();
    const [node, gone] = [process.execPath, '/gone/node'];
    expect((await withNodes(sandbox, { node, editor: node })('/gone')).stdout).toBe('undefined\n');
    expect((await withNodes(sandbox, { node: gone, editor: node })('/gone')).stdout).toBe('1\n');
    const run = withNodes(sandbox, { node: gone, editor: gone });
    expect((await run(sandbox.env.PATH)).stdout).toBe('undefined\n');
    await run('/gone');
    expect((await run('/gone')).code).toBe(127);
    expect(sandbox.read(sandbox.paths.log).match(/No Node.js found/g)).toHaveLength(1);
  });
});

describe('stale path', () => {
  test('installing again writes nothing, and an older copy never replaces a newer runtime', () => {
    const sandbox = useInstalled();
    const stamps = () => readdirSync(sandbox.paths.bin).map((name) => statSync(join(sandbox.paths.bin, name)).ino);
    const before = stamps();
    installRuntime(sandbox.machine, { folder: runtimeFolder, host: 'cli' });
    expect(stamps()).toEqual(before);

    const record = runtimeRecordFile(sandbox.paths);
    sandbox.write(record, JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), version: '99.0.0' }));
    installRuntime(sandbox.machine, { folder: runtimeFolder, host: 'editor' });
    expect([stamps(), installedRuntime(sandbox.paths).version]).toEqual([before, '99.0.0']);
  });

  test('hooks outlive the folder that they were installed from', async () => {
    const sandbox = useInstalled();
    const extension = sandbox.folder('extension-1.0.0');
    cpSync(runtimeFolder, extension, { recursive: true });
    rmSync(sandbox.paths.runtime, { recursive: true });
    installRuntime(sandbox.machine, { folder: extension, host: 'editor' });
    expect(unregisterCopy(sandbox.machine, runtimeFolder)).toEqual([extension]);
    rmSync(extension, { recursive: true });
    await sessionIn(sandbox).prompt('still here');
    expect(await clientOf(sandbox).running()).toBeDefined();
    expect(unregisterCopy(sandbox.machine, runtimeFolder)).toEqual([]);
  });
});
