import { clip, oneLine } from '../../core/text/text';
import { recoveriesIn } from './fixes';
import type { Pattern } from './pattern';
import type { Clean } from './portable';
import { withoutLoops } from './procedures';
import { isRoutine } from './signature';
import type { Step, Trail } from './steps';

/** The parts of a SKILL.md. */
export interface SkillText {
  readonly name: string;
  readonly description: string;
  readonly body: string;
}

/** Both are well within the format's limits, and the name leaves room for a number. */
const LONGEST = { name: 48, description: 400 };
const MOST_STEPS = 40;
const MOST_ERRORS = 5;
const ADAPT = 'The arguments are those of one run. Adapt versions, names and paths to the task.';

export function skillFromPattern({ steps, failure }: Pattern, clean: Clean): SkillText {
  if (failure) {
    const [command, error] = [clean(failure.signature), clean(failure.error ?? '')];
    return {
      name: nameFrom(`fix ${command} ${error}`),
      description: descriptionFrom(`Fixes a known failure of ${command}. Use when it reports: ${error}`),
      body: paragraphs(
        '# Fix a known error',
        '## Symptom',
        ...symptomOf(failure, clean),
        '## Fix',
        ADAPT,
        ...listOf(steps, clean),
      ),
    };
  }
  const signatures = [...new Set(steps.map(({ signature }) => signature))];
  const special = signatures.filter((signature) => !isRoutine(signature)).map(clean);
  const all = new Intl.ListFormat('en').format(signatures.map(clean));
  return {
    name: nameFrom(special.join(' ').replace(/\b(?:npm|pnpm|yarn|bun|run|make|git|node|python|bash|sh)\b/g, '')),
    description: descriptionFrom(`Runs ${all} in the order that has worked before. Use when a task needs these steps.`),
    body: paragraphs('# Steps', ADAPT, ...listOf(steps, clean)),
  };
}

export function skillFromSession(goal: string, trail: Trail, clean: Clean): SkillText {
  const steps = withoutLoops(trail.steps.filter(({ failed }) => !failed));
  if (steps.length === 0)
    throw new Error('This session ran no command and changed no file, so it has no steps to draft.');
  const task = clean(goal) || clean(steps.map(({ signature }) => signature).join(', '));
  const errors = recoveriesIn(trail)
    .slice(-MOST_ERRORS)
    .flatMap(({ failure, between, success }) => [
      ...symptomOf(failure, clean),
      'What helped:',
      ...listOf([...between, success], clean),
    ]);
  return {
    name: nameFrom(task),
    description: descriptionFrom(`Repeats a procedure that worked before. Use for a task like this: ${task}`),
    body: paragraphs(
      '# Steps',
      ADAPT,
      ...listOf(steps, clean),
      ...(errors.length > 0 ? ['## Known errors', ...errors] : []),
    ),
  };
}

/** A JSON string is a YAML string too, and quoted, no name or description can be read as anything else. */
export function skillFileOf({ name, description, body }: SkillText): string {
  return `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n\n${body}\n`;
}

function symptomOf({ text, error = '' }: Step, clean: Clean): string[] {
  return ['This command:', fenced(clean(text), 'sh'), 'fails with:', fenced(clean(error), 'text')];
}

function listOf(steps: readonly Step[], clean: Clean): string[] {
  const omitted = steps.length - MOST_STEPS;
  const items = steps
    .slice(-MOST_STEPS)
    .flatMap(({ kind, text }, at) => [
      `Step ${at + 1}. ${kind === 'run' ? 'Run' : 'Edit'}:`,
      fenced(clean(text), kind === 'run' ? 'sh' : 'text'),
    ]);
  return omitted > 0 ? [`The first ${omitted} of ${steps.length} steps are left out.`, ...items] : items;
}

/** The fence is longer than any run of backticks in the text, so nothing in it can end the block. */
function fenced(text: string, language: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

function paragraphs(...texts: string[]): string {
  return texts.join('\n\n');
}

/** Anthropic's products refuse a name that holds one of theirs. */
function nameFrom(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = [...new Set(plain.match(/[a-z\d]+/g))].filter((word) => !/claude|anthropic|^(?:the|an?)$/.test(word));
  const name = `${words.slice(0, 6).join('-')}-`.slice(0, LONGEST.name + 1).replace(/-?[^-]*$/, '');
  // Windows can have no folder with the name of a device.
  return /^(?:|con|prn|aux|nul|com\d|lpt\d)$/.test(name) ? 'procedure' : name;
}

/** Some loaders refuse tags in a description, and some end the front matter at any three hyphens. */
function descriptionFrom(text: string): string {
  return clip(oneLine(text.replace(/[<>`]/g, ' ').replace(/-{3,}/g, '--')), LONGEST.description);
}
