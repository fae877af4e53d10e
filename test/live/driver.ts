import type { Sandbox } from '../support/sandbox';
import type { Step, ToolCall } from './model/wire';

/** All that the live tests know about one real harness. */
export interface Driver {
  /** The harness's id in the product. */
  readonly id: string;
  readonly package: string;
  readonly version: string;
  /** The program to run, from the `node_modules` folder that the package is installed in. */
  readonly program: string;
  /** The major version of Node that it needs, where ours is too old. It comes first on the harness's PATH. */
  readonly node?: 22 | 24;
  /** Whether it starts fast enough to run without `--all`. */
  readonly quick?: boolean;
  /** Sets the harness up for the scripted model, as its user would have, and returns the variables that it needs. */
  configure(sandbox: Sandbox, modelUrl: string): Record<string, string>;
  /** Does what the harness leaves to its user after connecting, such as trusting hooks. */
  approve?(launch: Launch): Promise<void>;
  /** Answers what it would ask on first opening in a terminal. Called before connecting. */
  skipWelcome?(sandbox: Sandbox): void;
  /** What goes before its usual arguments in a terminal. */
  readonly terminalArgs?: readonly string[];
  /** Runs one prompt with no terminal. It may allow shell commands, but none of the hub's tools. */
  promptArgs(prompt: string): string[];
  /** Variables for every launch, beside those from `configure`. */
  readonly env?: Record<string, string>;
  /** What differs in its mode that approves every tool. Left out where its usual run is that already. */
  readonly careless?: Partial<Pick<Driver, 'promptArgs' | 'env'>>;
  /** Ends what a prompt's run leaves behind, such as a daemon. Called after each run, even one that failed. */
  stop?(launch: Launch): Promise<void>;
  /** What the harness complains of, given what one prompt's run printed. */
  warnings(output: { stdout: string; stderr: string }, launch: Launch): Promise<string[]>;
  shellCall(command: string): ToolCall;
  /** A call to one of the hub's tools, over MCP or native. */
  mcpCall(tool: string, input: object): ToolCall;
  /** A call that fails. Needed where failed tools have an event of their own. */
  readonly failingCall?: ToolCall;
  /** The calls that give a subagent this prompt and wait for it. Needed where its start can carry text. */
  subagentSteps?(prompt: string): Step[];
  /** The events that one prompt's run never fires. A test of the harness's own proves what they claim. */
  readonly provenElsewhere?: readonly string[];
  /** What the model reads when a tool needs an approval that nobody can give. Left out where none does. */
  readonly refusal?: RegExp;
}

/** How to start a configured harness. */
export interface Launch {
  readonly program: string;
  /** What goes before the harness's own arguments, where `program` only starts it. */
  readonly args?: readonly string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
}
