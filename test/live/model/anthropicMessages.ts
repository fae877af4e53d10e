import { namedEvent, textIn, type Wire } from './wire';

export const anthropicMessages: Wire = {
  path: /\/v1\/messages$/,
  toolResults: (body) =>
    body.messages
      .flatMap((message) => message.content)
      .filter((block) => block.type === 'tool_result')
      .map((block) => textIn(block.content)),
  events(step, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta, stopReason] =
      typeof step === 'string'
        ? [{ type: 'text', text: '' }, { type: 'text_delta', text: step }, 'end_turn']
        : [
            { type: 'tool_use', id: `toolu_${id}`, name: step.name, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(step.input) },
            'tool_use',
          ];
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: stopReason }, usage },
      { type: 'message_stop' },
    ].map(namedEvent);
  },
};
