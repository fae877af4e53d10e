import type { Sandbox } from '../support/sandbox';
import type { ToolCall } from './model/wire';

/** All that the live tests know about one real harness. */
export interface Driver {
  /** The harness's id in the product. */
  readonly id: string;
  readonly package: string;
  readonly version: string;
  /** The program to run, from the `node_modules` folder that the package is installed in. */
  readonly program: string;
  /** Sets the harness up for the scripted model, as its user would have, and returns the variables that it needs. */
  configure(sandbox: Sandbox, modelUrl: string): Record<string, string>;
  /** Does what the harness leaves to its user after connecting, such as trusting hooks. */
  approve?(launch: Launch): Promise<void>;
  /** Runs one prompt with no terminal. It may allow shell commands, but none of the hub's tools. */
  promptArgs(prompt: string): string[];
  /** What the harness complains of, given what one prompt's run printed. */
  warnings(output: { stdout: string; stderr: string }, launch: Launch): Promise<string[]>;
  shellCall(command: string): ToolCall;
  /** A call to a tool of the MCP server named `hub`. */
  mcpCall(tool: string, input: object): ToolCall;
}

/** How to start a configured harness. */
export interface Launch {
  readonly program: string;
  readonly cwd: string;
  readonly env: Record<string, string>;
}
