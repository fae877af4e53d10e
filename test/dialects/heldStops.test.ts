// The reason with which another program's hook held a stop comes back like a prompt.
import { describe, expect, test } from 'vitest';
import { jsonLines } from '../history/transcripts';
import { hookOf } from '../support/contract';
import { useSandbox } from '../support/useSandbox';

const REASON = 'Run the tests.';
const at = (seconds) => new Date(Date.UTC(2027, 0, 2, 12, 0, seconds)).toISOString();

describe('Copilot CLI', () => {
  const stop = (type, output?) => ({ type, data: { hookType: 'agentStop', output }, timestamp: at(1) });
  const [began, held] = [stop('hook.start'), stop('hook.end', { decision: 'block', reason: REASON })];
  const message = (seconds) => ({ type: 'user.message', data: { content: REASON }, timestamp: at(seconds) });

  test.each([
    ['the reason', [began, held], '', false],
    ['the reason, once it is in the transcript too', [began, held, message(6)], '', false],
    ['the same words, typed later', [began, held, message(2)], REASON, false],
    ['a prompt after a stop that was not held', [began, stop('hook.end')], REASON, false],
    ['a prompt that is ahead of the transcript', [began], REASON, true],
    ['a prompt after a kill during the stop', [began, { type: 'session.resume' }], REASON, false],
  ])('%s', (_name, rows, text, isEarly) => {
    const sandbox = useSandbox();
    sandbox.write('session-state/s/events.jsonl', jsonLines(rows));
    const payload = { sessionId: 's', cwd: sandbox.project, timestamp: Date.parse(at(5)), prompt: REASON };

    const hook = hookOf('copilot', 'userPromptSubmitted', payload, { COPILOT_HOME: sandbox.home });

    expect(hook).toMatchObject({ event: { kind: 'prompt', text }, isEarly });
  });
});

describe('Gemini CLI', () => {
  const turn = (text, seconds) => [
    { type: 'user', content: [{ text }], timestamp: at(seconds) },
    { type: 'gemini', content: 'Done.', timestamp: at(seconds + 1) },
    { $set: { lastUpdated: at(seconds + 1) } },
  ];
  const typed = (message, seconds) => ({ type: 'user', message, timestamp: at(seconds) });
  const resumed = { $set: { sessionId: 's' } };

  test.each([
    ['the reason', turn('go', 1), [typed('go', 0)], ''],
    ['the reason for a second hold', [...turn('go', 1), ...turn(REASON, 3)], [typed('go', 0)], ''],
    ['the same words, typed', turn('go', 1), [typed('go', 0), typed(REASON, 4)], REASON],
    ["an editor's prompt, which is never logged", turn('go', 1), [], REASON],
    ["the same beside a terminal's session", turn('go', 100), [typed('go', 0), typed('other', 99)], REASON],
    ['a prompt that resumes with -p', [...turn('go', 1), resumed], [typed('go', 0)], REASON],
    [
      "an editor's second prompt after resuming",
      [...turn('go', 1), resumed, ...turn('on', 3)],
      [typed('go', 0)],
      REASON,
    ],
  ])('%s', (_name, rows, log, text) => {
    const sandbox = useSandbox();
    sandbox.write('p/logs.json', JSON.stringify(log));
    const transcript_path = sandbox.write('p/chats/s.jsonl', jsonLines(rows));

    const hook = hookOf('gemini', 'BeforeAgent', {
      session_id: 's',
      cwd: sandbox.project,
      transcript_path,
      prompt: REASON,
    });

    expect(hook.event).toMatchObject({ kind: 'prompt', text });
  });
});
