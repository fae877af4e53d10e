import { type Command, type PipelineNode, parse } from 'unbash';
import type { MemoryRecord } from '../../core/records';
import { signatureOf } from './signature';

/** A command that does something, or an edit of a file. */
export interface Step {
  readonly kind: 'run' | 'edit';
  /** Equal for steps that do the same. */
  readonly signature: string;
  /** The command as it was written, or the file. */
  readonly text: string;
  /** A command's flags and variables, by name. */
  readonly options?: readonly string[];
  readonly failed?: boolean;
  /** The line of a failed command's output that says what went wrong. */
  readonly error?: string;
}

/** What one session did, in order. */
export interface Trail {
  /** The id of its first record. */
  readonly id: string;
  /** ISO 8601. */
  readonly time: string;
  readonly steps: readonly Step[];
}

const SAYS_ERROR =
  /error|err!|fatal|fail|exception|cannot|can't|could not|unable|not found|no such|denied|refused|missing|panic/i;
const SAYS_NOTHING =
  /^\W*(?:error:? )?(?:exit(?:ed with)? (?:code|status)|command failed|\d+ (?:\w+ )?fail|tests?:? .*fail)/i;
const LONGEST_ERROR = 200;

/** A record's steps. Commands that only look around have none. */
export function stepsOf({ text, tool }: MemoryRecord): Step[] {
  const failed = tool?.outcome === 'failed';
  if (tool?.action === 'write' && !failed)
    return (tool.files ?? []).map((file) => ({ kind: 'edit', signature: `edit ${file}`, text: file }));
  const steps = tool?.command ? stepsIn(tool.command) : [];
  // Nothing says which command of a chain failed, so none counts as having worked.
  return failed ? steps.slice(-1).map((step) => ({ ...step, failed, error: errorIn(text) })) : steps;
}

function stepsIn(source: string): Step[] {
  const script = parse(source);
  if (script.errors?.length) return [];
  const nodes = script.commands.flatMap(({ command }) => (command.type === 'AndOr' ? command.commands : command));
  let entering = '';
  return nodes.flatMap((node): Step[] => {
    const commands = commandsOf(node);
    const text = source.slice(node.pos, node.end);
    if (commands[0]?.name?.value === 'cd') entering = `${text} && `;
    // A here-document lies outside its command's text, and is content rather than procedure.
    if (commands.some(({ redirects }) => redirects.some(({ type }) => type === 'HereDoc'))) return [];
    for (const command of commands) {
      const words = [
        command.name?.value ?? '',
        ...command.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text)),
      ];
      const signature = signatureOf(words);
      if (!signature) continue;
      const variables = command.prefix.flatMap((each) => (each.type === 'Assignment' ? each.name : []));
      const flags = words.flatMap((word) => /^--?[a-z][\w-]*/i.exec(word) ?? []);
      const step: Step = { kind: 'run', signature, text: entering + text, options: [...variables, ...flags] };
      entering = '';
      return [step];
    }
    return [];
  });
}

function commandsOf(node: PipelineNode): Command[] {
  return (node.type === 'Pipeline' ? node.commands : [node]).filter((each) => each.type === 'Command');
}

function errorIn(text: string): string | undefined {
  const lines = text
    .split('\n')
    .slice(1)
    .map((line) => line.trim())
    .filter((line) => !SAYS_NOTHING.test(line));
  const line = lines.find((each) => SAYS_ERROR.test(each)) ?? lines.findLast(Boolean);
  return line?.slice(0, LONGEST_ERROR);
}
