import type { ServerResponse } from 'node:http';
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';

/** Ends an HTTP request with a status and a reason. */
export class Refusal extends Error {
  constructor(
    private readonly status: number,
    reason: string,
  ) {
    super(reason);
  }

  sendTo(response: ServerResponse): void {
    if (this.status === 401) response.setHeader('WWW-Authenticate', 'Bearer');
    const error = { code: ErrorCode.InvalidRequest, message: this.message };
    response.writeHead(this.status, { 'Content-Type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error }));
  }
}
