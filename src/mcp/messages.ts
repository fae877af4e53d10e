import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';

export type Fields = Readonly<Record<string, unknown>>;

/** A message that is passed on. Unlike the SDK's types, it promises nothing that has not been checked. */
export interface Message extends Fields {
  readonly id?: RequestId | null;
  readonly method?: string;
}

/** The most that a line of stdio, or an upstream's HTTP reply, may hold. */
export const MOST_MESSAGE_BYTES = 64 << 20;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function isId(value: unknown): value is RequestId {
  return typeof value === 'string' || typeof value === 'number';
}

/** The id of a message that awaits a reply. */
export function requestIdOf({ id, method }: Message): RequestId | undefined {
  return method !== undefined && isId(id) ? id : undefined;
}

/** The id of the request that a message cancels. */
export function cancelledBy({ method, params }: Message): RequestId | undefined {
  const { requestId } = fieldsOf(params);
  return method === 'notifications/cancelled' && isId(requestId) ? requestId : undefined;
}

export function errorReply(id: unknown, code: number, message: string): Message {
  return { jsonrpc: '2.0', id: isId(id) ? id : null, error: { code, message } };
}

export function forSdk(message: Message): JSONRPCMessage {
  return message as JSONRPCMessage;
}

/** Every key and string in a JSON value, at any depth. */
export function stringsIn(value: unknown): string[] {
  const strings: string[] = [];
  const left = [value];
  for (const item of left) {
    if (typeof item === 'string') strings.push(item);
    else if (Array.isArray(item)) for (const member of item) left.push(member);
    else if (isFields(item)) for (const key of Object.keys(item)) left.push(key, item[key]);
  }
  return strings;
}
