import { dataEvent, textIn, type Wire } from './wire';

export const geminiContent: Wire = {
  path: /:streamGenerateContent$/,
  toolResults: (body) =>
    body.contents
      .flatMap(({ parts }) => parts)
      .filter((part) => part.functionResponse)
      .map((part) => textIn(part.functionResponse.response)),
  events(step) {
    const part = typeof step === 'string' ? { text: step } : { functionCall: { name: step.name, args: step.input } };
    return [
      dataEvent({
        candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
        usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
      }),
    ];
  },
};
