import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../support/sandbox';

/** A recorded transcript, as if its session had been in the sandbox's project. */
export function recorded(sandbox, name) {
  const text = readFileSync(join(repository, 'test/fixtures/transcripts', name), 'utf8');
  return text.replaceAll('/home/dev/project', sandbox.project.replaceAll('\\', '/'));
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** A Claude Code transcript. A step is a prompt, or the fields of a row. */
export function claudeSession(sandbox, sessionId, steps, { cwd = sandbox.project, file = `${sessionId}.jsonl` } = {}) {
  const rows = steps.map((step, index) => ({
    sessionId,
    cwd,
    timestamp: new Date(Date.UTC(2026, 0, 1, 0, 0, index)).toISOString(),
    ...(typeof step === 'string' ? { type: 'user', message: { content: step } } : step),
  }));
  return sandbox.write(`.claude/projects/p/${file}`, jsonLines(rows));
}

export const says = (text) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] } });

export const runs = (command, output = '') => [
  { type: 'assistant', message: { content: [{ type: 'tool_use', id: 't', name: 'Bash', input: { command } }] } },
  { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 't', content: output }] } },
];

/** A record in a few words. */
export function outline({ kind, text, tool }) {
  if (!tool) return `${kind}: ${text}`;
  return [tool.action, tool.command, ...(tool.files ?? []), tool.outcome === 'failed' && '(failed)']
    .filter(Boolean)
    .join(' ');
}
