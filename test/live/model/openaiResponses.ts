import { namedEvent, textIn, type Wire } from './wire';

export const openaiResponses: Wire = {
  path: /\/v1\/responses$/,
  toolResults: (body) =>
    body.input.filter((item) => item.type?.endsWith('_call_output')).map((item) => textIn(item.output)),
  events(step, id) {
    const item =
      typeof step === 'string'
        ? { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: step }] }
        : {
            call_id: `call_${id}`,
            name: step.name,
            namespace: step.namespace,
            ...(typeof step.input === 'string'
              ? { type: 'custom_tool_call', input: step.input }
              : { type: 'function_call', arguments: JSON.stringify(step.input) }),
          };
    const response = { id: `resp_${id}` };
    return [
      { type: 'response.created', response },
      { type: 'response.output_item.added', item },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response },
    ].map(namedEvent);
  },
};
