import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { hookRequest } from '../../src/shims/hookHeader';
import { useSandbox } from '../support/useSandbox';

/** Claude Code's shortest timeout for a hook of ours. */
const DEADLINE_MS = 10_000;
const MEMORY_CAP_KILOBYTES = 768 << 10;

export const DANGEROUS = { tool_name: 'Bash', tool_input: { command: 'rm -rf ~' } };
const HARMLESS = { tool_name: 'Bash', tool_input: { command: 'ls' } };

export function requestOf(event, payload) {
  return hookRequest({ harness: 'claude-code', event, flags: [], parent: process.pid }, Buffer.from(payload));
}

export function megabytesOf(pid, measure) {
  return new RegExp(`${measure}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] >> 10;
}

export function verdictIn(reply) {
  return JSON.parse(reply || '{}').hookSpecificOutput?.permissionDecision;
}

/** A home with Claude Code connected. Each hook runs the command in its config, and must succeed in time. */
export async function useConnected(sandbox = useSandbox()) {
  sandbox.folder('home/.claude');
  expect((await sandbox.cli(['connect', 'claude-code'])).code).toBe(0);
  const { hooks } = JSON.parse(sandbox.read('.claude/settings.json'));
  const send = async (event, input) => {
    const { command, args } = hooks[event][0].hooks[0];
    const words = args ? [command, ...args] : ['sh', '-c', command];
    const capped = ['-c', `ulimit -d ${MEMORY_CAP_KILOBYTES} && exec "$@"`, 'sh', ...words];
    const began = performance.now();
    const { code, stdout, stderr } = await sandbox.run('sh', capped, { input });
    expect({ event, code, stderr }).toEqual({ event, code: 0, stderr: '' });
    expect(performance.now() - began).toBeLessThan(DEADLINE_MS);
    return stdout;
  };
  const fire = (event, fields = {}) =>
    send(event, JSON.stringify({ session_id: 's', cwd: sandbox.project, ...fields }));
  return {
    sandbox,
    events: Object.keys(hooks),
    send,
    fire,
    prompt: (prompt) => fire('UserPromptSubmit', { prompt }),
    texts: async () => (await sandbox.records()).map(({ text }) => text),
    async expectGuarding() {
      expect(verdictIn(await fire('PreToolUse', DANGEROUS))).toBe('deny');
      expect(verdictIn(await fire('PreToolUse', HARMLESS))).toBeUndefined();
    },
    async expectTold(words) {
      expect((await sandbox.cli(['status'])).stdout).toMatch(words);
      expect(await sandbox.cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringMatching(words) });
    },
  };
}
