import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { installedRuntime } from '../../src/core/runtime';
import { AuditLog } from '../../src/guard/auditLog';
import { readHook } from '../../src/hookServer/hooks/hook';
import { SharedVerdicts } from '../../src/hookServer/hooks/sharedVerdicts';
import { followEvents, openWindow } from '../support/editorWindow';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';

const RULES = [
  { id: 'ask-marker', command: 'touch marker*', verdict: 'ask', reason: 'It makes a marker.' },
  { id: 'no-poster', command: 'touch poster*', verdict: 'deny', reason: 'It makes a poster.' },
];

function useGuard(settings = {}) {
  const sandbox = useInstalled();
  sandbox.write(sandbox.paths.settings, JSON.stringify({ guard: { custom: RULES, ...settings } }));
  const hub = clientOf(sandbox);
  const payloadOf = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: 'call_0' });
  const replyOf = (stdout) => {
    const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout || '{}').hookSpecificOutput ?? {};
    return { verdict: permissionDecision, reason: permissionDecisionReason };
  };
  return {
    sandbox,
    hub,
    payloadOf,
    /** Codex has no dialog that a hook can open. */
    run: async (command, session = {}) =>
      replyOf(await sessionIn(sandbox, { harness: 'codex', ...session }).print('PreToolUse', payloadOf(command))),
    async question() {
      await expect.poll(() => hub.call('questions', {})).toHaveLength(1);
      return (await hub.call('questions', {}))[0];
    },
    decisions: () => new AuditLog(sandbox.paths).decisions().map(({ verdict, by }) => `${verdict} by ${by}`),
    inTerminal: (args, options?) =>
      sandbox.run(
        '/usr/bin/script',
        ['-qec', `'${process.execPath}' '${runtimeFolder}/cli.mjs' ${args}`, '/dev/null'],
        options,
      ),
  };
}

describe('a verdict', () => {
  test("is no reply at all for a harmless call, so that the harness's own permissions still apply", async () => {
    const { sandbox, payloadOf, decisions } = useGuard();
    expect(await sessionIn(sandbox).print('PreToolUse', payloadOf('touch notes'))).toBe('');
    expect(decisions()).toEqual([]);
  });

  test.for([
    [{ kind: 'shell', command: 'git clean -f' }, 'folder'],
    [{ kind: 'mcp', server: 'db', input: { name: 'users' } }, 'tool'],
  ])('is not that of a like call, when two hooks announce both at once: %j', async ([tool, differing]) => {
    const verdicts = new SharedVerdicts();
    const ask = (call, isProject) => {
      const place = { kind: 'before-tool', harness: 'codex', session: 'one', cwd: '/', can: ['deny'] };
      const event = { ...place, id: `${call} ${isProject}`, tool: { ...tool, [differing]: call } };
      return verdicts.outcomeOf({ event }, { label: 'codex', isProject }, async () => ({ deny: call }));
    };
    const outcomes = await Promise.all([ask('a', false), ask('b', true), ask('a', true), ask('b', false)]);
    expect(outcomes.map(({ deny }) => deny)).toEqual(['a', 'b', 'a', 'b']);
  });

  test("is not another MCP tool's, though the model uses the same arguments and call id", async () => {
    const { sandbox } = useGuard({ custom: [{ id: 'no-drops', mcp: 'db/drop_*', verdict: 'deny' }] });
    const call = (tool) =>
      sessionIn(sandbox).print('PreToolUse', {
        tool_name: `mcp__db__${tool}`,
        tool_input: { name: 'users' },
        tool_use_id: 'call_0',
      });
    expect([await call('get_table'), await call('drop_table')]).toEqual(['', expect.stringContaining('no-drops')]);
  });

  test("asks in the harness's own dialog where it has one, and names the rule in a denial", async () => {
    const { run, decisions } = useGuard();
    expect(await run('touch marker', { harness: 'claude-code' })).toMatchObject({ verdict: 'ask' });
    const { verdict, reason } = await run('touch marker poster; touch poster', { harness: 'claude-code' });
    expect(verdict).toBe('deny');
    expect(reason).toMatch(/no-poster: It makes a poster/);
    expect(decisions()).toEqual(['ask by rule', 'deny by rule']);
  });

  test('is given with the hub frozen, and when none can start', async () => {
    const { sandbox, hub, run, decisions } = useGuard();
    await run('ls');
    const { pid } = await hub.running();
    process.kill(pid, 'SIGSTOP');
    const whileFrozen = await Promise.all([run('touch poster'), run('ls')]).finally(() => process.kill(pid, 'SIGKILL'));
    expect(whileFrozen.map(({ verdict }) => verdict)).toEqual(['deny', undefined]);

    rmSync(join(installedRuntime(sandbox.paths).folder, 'hub.mjs'));
    const replies = await Promise.all([run('touch marker'), run('touch marker', { harness: 'claude-code' })]);
    expect(replies.map(({ verdict }) => verdict)).toEqual(['deny', 'ask']);
    expect(decisions().sort()).toEqual(['ask by rule', 'deny by rule', 'deny by timeout']);
  });

  test('is given even when it cannot be logged', async () => {
    const { sandbox, run } = useGuard();
    mkdirSync(sandbox.paths.audit);
    expect(await run('touch poster')).toMatchObject({ verdict: 'deny' });
    expect(sandbox.read(sandbox.paths.log)).toContain('could not write its audit log');
  });

  test('is not given with the guard off for the run, but is with memory off', async () => {
    const { run } = useGuard();
    expect((await run('touch poster', { env: { HARNESS_HUB_DISABLE: 'guard' } })).verdict).toBeUndefined();
    expect((await run('touch poster', { env: { HARNESS_HUB_DISABLE: 'memory' } })).verdict).toBe('deny');
  });
});

describe('a question for the editor', () => {
  test('is denied with no editor, with the reason and the command that lets it pass', async () => {
    const { run, decisions } = useGuard();
    const { verdict, reason } = await run('touch marker');
    expect(verdict).toBe('deny');
    expect(reason).toMatch(/no editor.*It makes a marker.*`harness-hub guard allow ask-marker`/);
    expect(decisions()).toEqual(['deny by timeout']);
  });

  test("can be answered both ways, long after a hook's usual deadline, and once is once", async () => {
    const { sandbox, hub, run, question, decisions } = useGuard();
    await followEvents(sandbox, { showsQuestions: true });
    const first = run('touch marker');
    const { id, call, findings } = await question();
    expect([call, findings.map(({ rule }) => rule)]).toEqual(['touch marker', ['ask-marker']]);
    await delay(2500);
    await expect(hub.call('answer', { id, answer: 'yes' })).rejects.toThrow('once, always, deny');
    expect(await hub.call('answer', { id, answer: 'once' })).toBe(true);
    expect((await first).verdict).toBeUndefined();
    expect(await hub.call('answer', { id, answer: 'deny' })).toBe(false);

    const second = run('touch marker');
    await hub.call('answer', { id: (await question()).id, answer: 'deny' });
    expect(await second).toMatchObject({ verdict: 'deny', reason: expect.stringContaining('The user denied') });
    expect(decisions()).toEqual(['allow by user', 'deny by user']);
  });

  test('answered with "always" lets the same thing pass in that project, and nothing else', async () => {
    const { sandbox, hub, run, question } = useGuard();
    const editor = await followEvents(sandbox, { showsQuestions: true });
    const asked = run('touch marker');
    await hub.call('answer', { id: (await question()).id, answer: 'always' });
    expect((await asked).verdict).toBeUndefined();
    editor.close();

    expect((await run('touch marker')).verdict).toBeUndefined();
    expect((await run('touch marker2')).verdict).toBe('deny');
    expect((await run('touch marker', { cwd: sandbox.folder('other') })).verdict).toBe('deny');
  });

  test('that gets "always" in a folder changes nothing in the repositories below it', async () => {
    const { sandbox, hub, run, question } = useGuard();
    const cwd = sandbox.folder('project/repository');
    sandbox.git(['init'], cwd);
    const editor = await followEvents(sandbox, { showsQuestions: true });
    const asked = run('touch marker');
    await hub.call('answer', { id: (await question()).id, answer: 'always' });
    await asked;
    editor.close();
    expect([(await run('touch marker')).verdict, (await run('touch marker', { cwd })).verdict]).toEqual([
      undefined,
      'deny',
    ]);
  });

  test('about a call that could not be judged lets no other such call pass, even with "always"', async () => {
    const { sandbox, hub, run, question } = useGuard();
    const tooDeep = (command) => `${'( '.repeat(300)}${command}${' )'.repeat(300)}`;
    const editor = await followEvents(sandbox, { showsQuestions: true });
    const asked = run(tooDeep('ls'));
    const { id, rules } = await question();
    expect(rules).toEqual(['not-judged']);
    await hub.call('answer', { id, answer: 'always' });
    expect((await asked).verdict).toBeUndefined();
    editor.close();
    expect((await run(tooDeep('touch poster'))).verdict).toBe('deny');
  });

  test('is denied when nobody answers, and when the last editor closes', async () => {
    const quick = useGuard({ approvalSeconds: 0.2 });
    await followEvents(quick.sandbox, { showsQuestions: true });
    expect((await quick.run('touch marker')).reason).toMatch(/no answer came.*guard allow ask-marker/);
    expect(quick.decisions()).toEqual(['deny by timeout']);

    const { sandbox, run, question } = useGuard();
    const editor = await followEvents(sandbox, { showsQuestions: true });
    const asked = run('touch marker');
    await question();
    editor.close();
    expect((await asked).verdict).toBe('deny');
  });

  test("ends before the harness's own timeout, counted from the hook's start", () => {
    const sent = Math.floor(Date.now() / 1000) - 100;
    const header = { id: '1', harness: 'codex', event: 'PreToolUse', sent: `${sent}` };
    expect(readHook({ header, body: Buffer.from('{}') }).deadline).toBe((sent + 300) * 1000);
  });

  test('is withdrawn when the harness gives up on the hook', async () => {
    const { sandbox, hub, payloadOf, question } = useGuard();
    await followEvents(sandbox, { showsQuestions: true });
    const hook = spawn(join(sandbox.paths.bin, 'hook'), ['codex', 'PreToolUse'], { env: sandbox.env, detached: true });
    hook.stdin.end(JSON.stringify({ session_id: 's', cwd: sandbox.project, ...payloadOf('touch marker') }));
    await question();
    process.kill(-hook.pid, 'SIGKILL');
    await expect.poll(() => hub.call('questions', {})).toEqual([]);
  });

  test('is never lost with its window: the call is asked about again, or denied', async () => {
    const { sandbox, hub, run, question, decisions } = useGuard();
    const first = openWindow(sandbox);
    await expect.poll(() => hub.running()).toMatchObject({ pid: first.pid });
    const asked = run('touch marker');
    await question();
    first.stdin.end();
    expect((await asked).verdict).toBe('deny');
    expect(decisions()).toEqual(['deny by timeout']);
  });

  test('is put once for a call that fires two hooks, and both get the answer', async () => {
    const { sandbox, hub, payloadOf, question, decisions } = useGuard();
    await sandbox.cli(['connect', 'codex']);
    await followEvents(sandbox, { showsQuestions: true });
    const input = JSON.stringify({ session_id: 's', cwd: sandbox.project, ...payloadOf('touch marker') });
    const fire = (...flags) =>
      sandbox.run(join(sandbox.paths.bin, 'hook'), ['codex', 'PreToolUse', ...flags], { input });
    const own = fire();
    await hub.call('answer', { id: (await question()).id, answer: 'deny' });
    for (const { stdout } of [await own, await fire('--project')]) expect(stdout).toContain('The user denied');
    expect(decisions()).toEqual(['deny by user']);
  });
});

describe("a harness's own permission request", () => {
  const request = ({ sandbox, payloadOf }) => sessionIn(sandbox).print('PermissionRequest', payloadOf('make'));

  test('stays in its own dialog by default, and when nobody answers', async () => {
    for (const settings of [{}, { answerPermissionRequests: true, approvalSeconds: 0.2 }]) {
      const guard = useGuard(settings);
      const { events } = await followEvents(guard.sandbox, { showsQuestions: true });
      expect(await request(guard)).toBe('');
      const wasAsked = () => events.some(({ kind }) => kind === 'approval');
      await expect.poll(wasAsked).toBe('approvalSeconds' in settings);
    }
  });

  test('is answered in the editor for a user who opts in', async () => {
    const guard = useGuard({ answerPermissionRequests: true });
    await followEvents(guard.sandbox, { showsQuestions: true });
    for (const [answer, behavior] of Object.entries({ once: 'allow', deny: 'deny' })) {
      const reply = request(guard);
      await guard.hub.call('answer', { id: (await guard.question()).id, answer });
      expect(JSON.parse(await reply).hookSpecificOutput.decision).toMatchObject({ behavior });
    }
  });
});

describe('guard allow', () => {
  test("needs a person's terminal", async () => {
    const { sandbox, run, inTerminal } = useGuard();
    expect(await sandbox.cli(['guard', 'allow', 'no-poster'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Only a person'),
    });
    const inAgentsTerminal = await inTerminal('guard allow no-poster', { env: { CLAUDECODE: '1' } });
    expect([inAgentsTerminal.code, inAgentsTerminal.stdout]).toEqual([1, expect.stringContaining('Only a person')]);
    expect((await run('touch poster')).verdict).toBe('deny');
  });

  test('lets one call pass, or all for a while, in its project alone', async () => {
    const { sandbox, run, inTerminal, decisions } = useGuard();
    const verdictsOn = async (...commands) =>
      (await Promise.all(commands.map((each) => run(each)))).map(({ verdict }) => verdict);
    expect((await inTerminal('guard allow ask-marker')).code).toBe(0);
    expect((await run('touch marker', { cwd: sandbox.folder('other') })).verdict).toBe('deny');
    // A call that another rule stops does not use the pass up.
    expect(await verdictsOn('touch marker; touch poster')).toEqual(['deny']);
    expect((await verdictsOn('touch marker', 'touch marker')).sort()).toEqual(['deny', undefined]);
    expect(decisions()).toContain('allow by user');

    await inTerminal('guard allow no-poster --for 30m');
    expect(await verdictsOn('touch poster', 'touch poster2')).toEqual([undefined, undefined]);
    await inTerminal('guard allow no-poster --for 0.01s');
    expect(await verdictsOn('touch poster')).toEqual(['deny']);
  });

  test('for one call is used up by a call that another rule asks about, unless that is denied', async () => {
    const { sandbox, hub, run, question, inTerminal } = useGuard();
    const both = 'touch poster; touch marker';
    await inTerminal('guard allow no-poster');
    expect((await run(both, { harness: 'claude-code' })).verdict).toBe('ask');
    expect((await run('touch poster')).verdict).toBe('deny');

    await inTerminal('guard allow no-poster');
    await followEvents(sandbox, { showsQuestions: true });
    const verdictAfter = async (answer, meanwhile?) => {
      const asked = run(both);
      const { id } = await question();
      await meanwhile?.();
      await hub.call('answer', { id, answer });
      return (await asked).verdict;
    };
    expect([await verdictAfter('deny'), await verdictAfter('once')]).toEqual(['deny', undefined]);
    expect(new AuditLog(sandbox.paths).decisions().at(-1).rules).toEqual(['no-poster', 'ask-marker']);
    expect((await run('touch poster')).verdict).toBe('deny');

    await inTerminal('guard allow no-poster');
    expect(await verdictAfter('once', () => run('touch poster'))).toBe('deny');
  });

  test('names the rules when given an unknown one, and refuses a time with no unit', async () => {
    const { inTerminal } = useGuard();
    expect((await inTerminal('guard allow no-postr')).stdout).toMatch(/no rule "no-postr".*no-poster/);
    expect((await inTerminal('guard allow no-poster --for 30')).code).toBe(2);
  });
});

describe('the audit log', () => {
  test('holds no secret or private text, and loses what is forgotten', async () => {
    const { sandbox, run } = useGuard();
    const token = `ghp_${'a1B2'.repeat(9)}`;
    await run(`touch poster-of-lemurs # ${token} <private>diary</private>`);
    await sessionIn(sandbox, { harness: 'codex' }).prompt('make a poster');
    expect(await sandbox.json(['guard', 'log'])).toMatchObject([
      {
        harness: 'codex',
        rules: ['no-poster'],
        verdict: 'deny',
        by: 'rule',
        text: 'touch poster-of-lemurs # [redacted]',
      },
    ]);
    expect(await sandbox.json(['guard', 'log'], { cwd: sandbox.folder('other') })).toEqual([]);
    expect([token, 'diary'].flatMap((text) => sandbox.hubFilesHolding(text))).toEqual([]);

    await sandbox.cli(['forget', '--session', (await sandbox.records())[0].id]);
    expect(sandbox.hubFilesHolding('lemurs')).toEqual([]);
    expect((await sandbox.cli(['events'])).stdout).not.toContain('lemurs');
    expect((await sandbox.cli(['guard', 'log'])).stdout).toContain('codex: deny by rule (no-poster)');
  });

  test('is bounded, and keeps the newest', () => {
    const { paths } = useInstalled();
    const log = new AuditLog(paths);
    for (let id = 0; id < 700; id++) log.add({ kind: 'decision', id: `${id}`, time: '', text: 'x'.repeat(10_000) });
    expect(statSync(paths.audit).size + statSync(`${paths.audit}.1`).size).toBeLessThan(4.1 * 2 ** 20);
    expect(log.decisions().at(-1).id).toBe('699');
  });
});
