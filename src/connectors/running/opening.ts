import { existsSync, rmSync } from 'node:fs';
import { messageOf } from '../../core/errors';
import { writePromptFile } from '../../core/files/promptFiles';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { projectOf } from '../../core/project';
import { printable } from '../../core/text/text';
import type { Harness } from '../harness';
import { HARNESSES, harnessWithId } from '../registry';
import { type AttachedLaunch, attachedLaunch } from './attachedLaunch';
import { findProgramOf, isBatchFile, programOf, withoutShell } from './programs';

/** How to open a harness for a person, with a prompt. `prompt` is what the harness is given, which may name a file. */
export type Opening =
  | ({ readonly kind: 'terminal'; readonly prompt: string } & AttachedLaunch)
  /** The link fills in the chat of whichever window is in front, and the user sends it. */
  | { readonly kind: 'link'; readonly prompt: string; readonly url: string }
  | { readonly kind: 'impossible'; readonly reason: string };

export type Way = 'terminal' | 'link';

/** Windows allows 32,767 characters for a whole command line, and quoting can double them. */
const LONGEST_ARGUMENT = 12_000;
/** Cursor's limit. */
const LONGEST_LINK = 8000;

/** Each harness that can be opened with a prompt from here, once for each way. It writes nothing. */
export function waysToOpen(machine: Machine, folder: string): { id: string; name: string; way: Way }[] {
  return HARNESSES.flatMap((harness) =>
    waysOf(machine, harness, folder).map((way) => ({ id: harness.id, name: harness.name, way })),
  );
}

/** Without `way`, a terminal is preferred. Call a terminal opening's `dispose` once the harness has ended. */
export function openingOf(machine: Machine, id: string, folder: string, prompt: string, way?: Way): Opening {
  try {
    const harness = harnessWithId(id);
    if (!existsSync(folder)) throw new Error(`The folder is gone: ${folder}`);
    const byLink = (way ?? waysOf(machine, harness, folder)[0]) === 'link';
    return (byLink ? asLink : inTerminal)(machine, harness, folder, asPlainPrompt(prompt));
  } catch (error) {
    return { kind: 'impossible', reason: messageOf(error) };
  }
}

/** Harnesses take a lone word for a subcommand, and a leading `-`, `/`, `!` or `@` for an option, command or file. */
function asPlainPrompt(prompt: string): string {
  const text = printable(prompt.replace(/\p{Surrogate}/gu, '\ufffd')).trim();
  return /^[\p{L}\p{N}]\S*\s/u.test(text) ? text : `Task: ${text}`;
}

/** Gives a program its prompt as an argument where that is safe, and else the name of a private file. */
export function promptArgument(machine: Machine, program: string, folder: string, prompt: string): Carried {
  return isBatchFile(program) || prompt.length > LONGEST_ARGUMENT ? inFile(machine, folder, prompt) : { prompt };
}

interface Carried {
  readonly prompt: string;
  readonly file?: string;
}

function waysOf(machine: Machine, harness: Harness, folder: string): Way[] {
  const hasProgram = harness.open && findProgramOf(machine, harness, folder);
  return [...(hasProgram ? (['terminal'] as const) : []), ...(harness.promptLink ? (['link'] as const) : [])];
}

function inTerminal(machine: Machine, harness: Harness, folder: string, text: string): Opening {
  if (!harness.open) throw new Error(`There is no known way to open ${harness.name} in a terminal with a prompt.`);
  const program = programOf(machine, harness, folder);
  const { prompt, file } = promptArgument(machine, program, folder, text);
  const removeFile = (): void => (file ? rmSync(file, { force: true }) : undefined);
  try {
    const launch = attachedIfPossible(machine, harness, program, harness.open(prompt), folder);
    const dispose = (): void => {
      removeFile();
      launch.dispose();
    };
    return { kind: 'terminal', prompt, ...launch, dispose };
  } catch (error) {
    removeFile();
    throw error;
  }
}

/** A person is at the keyboard, so a harness that cannot take the hub for one run still opens. */
function attachedIfPossible(
  machine: Machine,
  harness: Harness,
  program: string,
  args: string[],
  folder: string,
): AttachedLaunch {
  try {
    return attachedLaunch(machine, harness, args, folder);
  } catch (error) {
    const warnings = [`The hub will not hear of this session. ${messageOf(error)}`];
    return { ...withoutShell(machine, program, args), env: machine.env, warnings, dispose: () => {} };
  }
}

function asLink(machine: Machine, { name, promptLink }: Harness, folder: string, text: string): Opening {
  if (!promptLink) throw new Error(`There is no known link that opens ${name} with a prompt.`);
  const linkTo = (prompt: string): string => promptLink + encodeURIComponent(prompt);
  const { prompt } = linkTo(text).length > LONGEST_LINK ? inFile(machine, folder, text) : { prompt: text };
  return { kind: 'link', prompt, url: linkTo(prompt) };
}

function inFile(machine: Machine, folder: string, prompt: string): Carried {
  const file = writePromptFile(hubPaths(machine), projectOf(folder).key, prompt);
  return { prompt: pointerTo(file), file };
}

export function pointerTo(file: string): string {
  return `Read my request in the file ${file} and carry it out.`;
}
