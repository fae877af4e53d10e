import { ErrorCode, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { errorReply, type Fields, fieldsOf, isFields, type Message } from '../messages';

export interface CalledTool {
  readonly name: string;
  readonly input: Fields;
}

/** Whether a client's value is a message whose method every server would read as the gateway does. */
export function isPlainMessage(value: unknown): value is Message {
  if (!isFields(value) || hasLookalike(value, ['id', 'method', 'params'])) return false;
  return value.method === undefined ? 'result' in value || 'error' in value : typeof value.method === 'string';
}

export function isToolCall({ method }: Message): boolean {
  return method?.trim().toUpperCase() === 'TOOLS/CALL';
}

/** Undefined where a lenient server could run something that the guard has not seen. */
export function toolCalledBy({ params }: Message): CalledTool | undefined {
  if (!isFields(params) || hasLookalike(params, ['name', 'arguments'])) return undefined;
  const input = params.arguments ?? {};
  return typeof params.name === 'string' && isFields(input) ? { name: params.name, input } : undefined;
}

export function denialOf({ params }: Message, id: RequestId, reason: string): Message {
  // A client that asked for a task cannot read a tool result, and would lose the reason.
  if (fieldsOf(params).task) return errorReply(id, ErrorCode.InvalidRequest, reason);
  return { jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: reason }], isError: true } };
}

/** Go's JSON reader, for one, takes "Name" for "name". */
function hasLookalike(fields: Fields, keys: readonly string[]): boolean {
  return Object.keys(fields).some((key) => !keys.includes(key) && keys.includes(key.toUpperCase().toLowerCase()));
}
