export interface ToolCall {
  readonly name: string;
  readonly namespace?: string;
  /** Text, for a tool of Codex's that takes no JSON. */
  readonly input: object | string;
}

/** What the model does next: call a tool, or end its turn with this text. */
type Move = ToolCall | string;

/** A move, or how to make it from the tool results so far. */
export type Step = Move | ((toolResults: string[]) => Move | Promise<Move>);

/** One vendor's HTTP API for models. */
export interface Wire {
  readonly path: RegExp;
  /** What each tool call in the conversation returned, in order. */
  toolResults(body): string[];
  /** The server-sent events that carry a step. `id` is unique to the request. */
  events(step: Move, id: string): string[];
}

/** A server-sent event that is named after its type. */
export function namedEvent(data: { type: string; [field: string]: unknown }) {
  return `event: ${data.type}\ndata: ${JSON.stringify(data)}`;
}

/** A server-sent event with no name. */
export function dataEvent(data: object) {
  return `data: ${JSON.stringify(data)}`;
}

/** Every string inside a value, so that a test can search a request without regard to its shape or escaping. */
export function textIn(value): string {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(textIn).join('\n') : '';
}
