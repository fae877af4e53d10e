import { concatenated, UNKNOWN, type Value } from '../../core/shell/value';
import type { Site } from '../files/site';
import type { RuleId } from '../policy/rules';

/** A program about to run. */
export interface Invocation extends Site {
  /** Without its folder or `.exe`, in lower case. */
  readonly program: string;
  readonly args: readonly Value[];
  readonly input?: Value;
  /** The variables that are set for it. */
  readonly assigned: readonly string[];
  /** Judges a command that this one starts, and gives what that prints. */
  start(words: readonly Value[], changes?: Changes): Value;
  /** The same for a script. */
  script(source: Value, changes?: Changes): Value;
}

export interface Changes extends Partial<Pick<Invocation, 'cwd' | 'remote' | 'input'>> {
  readonly language?: 'powershell' | 'cmd';
  readonly parameters?: readonly Value[];
  readonly variables?: readonly (readonly [string, Value])[];
  /** As with `eval`, a `cd` or an assignment in it lasts. */
  readonly isSameShell?: boolean;
  /** The name of a script that was on disk before the call. */
  readonly savedAs?: string;
}

/** Judges a run of a program, and gives what it prints where anything is known of that. */
// biome-ignore lint/suspicious/noConfusingVoidType: most programs print nothing that matters.
export type Program = (run: Invocation) => Value | void;
export type Programs = Readonly<Record<string, Program>>;

/** A command line, taken apart as getopt would. */
export class Options {
  readonly operands: Value[] = [];
  private readonly given: [string, Value | undefined][] = [];

  /** `valued` names the options that take a value. With `stops`, the first operand ends the options. */
  constructor(args: readonly Value[], valued = '', stops = false) {
    const takesValue = (name: string): boolean => ` ${valued} `.includes(` ${name} `);
    let isOver = false;
    let waiting: string | undefined;
    for (const arg of args) {
      if (waiting !== undefined) {
        this.given.push([waiting, arg]);
        waiting = undefined;
      } else if (isOver || !/^-./.test(arg.text)) {
        this.operands.push(arg);
        isOver ||= stops;
      } else if (arg.text === '--') isOver = true;
      else waiting = this.take(arg, takesValue);
    }
  }

  get texts(): string[] {
    return textsOf(this.operands);
  }

  has(names: string): boolean {
    const wanted = names.split(' ');
    return this.given.some(([name]) => wanted.includes(name));
  }

  values(names: string): Value[] {
    const wanted = names.split(' ');
    return this.given.flatMap(([name, value]) => (value && wanted.includes(name) ? value : []));
  }

  value(names: string): Value | undefined {
    return this.values(names).at(-1);
  }

  /** Gives the option whose value is the next argument. */
  private take(arg: Value, takesValue: (name: string) => boolean): string | undefined {
    const { text } = arg;
    if (takesValue(text)) return text;
    if (text.startsWith('--')) {
      const end = text.indexOf('=');
      this.given.push(end < 0 ? [text, undefined] : [text.slice(0, end), { ...arg, text: text.slice(end + 1) }]);
      return undefined;
    }
    for (let at = 1; at < text.length; at++) {
      const name = `-${text[at]}`;
      if (takesValue(name) && at === text.length - 1) return name;
      this.given.push([name, takesValue(name) ? { ...arg, text: text.slice(at + 1) } : undefined]);
      if (takesValue(name)) break;
    }
    return undefined;
  }
}

/** One program under each of several names. */
export function named(names: string, program: Program): Programs {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, program]));
}

export function textsOf(values: readonly Value[]): string[] {
  return values.map(({ text }) => text);
}

export function wordsOf(...texts: string[]): Value[] {
  return texts.map((text) => ({ text }));
}

export function lineOf({ program, args }: Invocation): string {
  return [program, ...textsOf(args)].join(' ');
}

/** A finding about the command as a whole. */
export function flagCommand(rule: RuleId, run: Invocation): void {
  run.inspection.flag(rule, (run.remote ? `${run.remote.name}: ` : '') + lineOf(run));
}

/** Some unknown text that was made from these. */
export function madeFrom(...values: (Value | undefined)[]): Value {
  return { text: UNKNOWN, marks: concatenated(values.filter((value) => value !== undefined)).marks };
}

export function isOnlyAsking({ args }: Invocation): boolean {
  return args.some(({ text }) =>
    /^(?:--help|-help|help|--version|--dry-?run(?:=(?!none|false).*)?|--what-if)$/.test(text),
  );
}
