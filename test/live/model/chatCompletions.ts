import { dataEvent, textIn, type Wire } from './wire';

export const chatCompletions: Wire = {
  path: /\/chat\/completions$/,
  toolResults: (body) => body.messages.filter(({ role }) => role === 'tool').map(({ content }) => textIn(content)),
  events(step, id) {
    const callOf = ({ name, input }) => ({
      index: 0,
      id: `call_${id}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    });
    const [delta, reason] =
      typeof step === 'string' ? [{ content: step }, 'stop'] : [{ tool_calls: [callOf(step)] }, 'tool_calls'];
    const chunk = { id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 1, model: 'scripted' };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    return [
      dataEvent({ ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: null }] }),
      dataEvent({ ...chunk, choices: [{ index: 0, delta: {}, finish_reason: reason }], usage }),
      'data: [DONE]',
    ];
  },
};
