import { parse } from 'yaml';
import { messageOf } from '../../core/errors';

export type FrontMatter = Record<string, unknown> & { readonly name: string; readonly description: string };

/** Throws, naming the rule, unless the text is a SKILL.md by the Agent Skills specification. */
export function frontMatterOf(text: string): FrontMatter {
  const source = /^\ufeff?---[ \t]*\r?\n(.*?)^---[ \t]*\r?$/ms.exec(text);
  if (source?.index !== 0) throw new Error('A skill must start with front matter between two lines of ---.');
  const fields = fieldsIn(source[1] ?? '');
  const { name, description, compatibility } = fields;
  if (!isText(name, 64) || !/^[a-z\d]+(?:-[a-z\d]+)*$/.test(name))
    throw new Error("A skill's name must be up to 64 lower-case letters and digits, with single hyphens between them.");
  if (!isText(description, 1024)) throw new Error("A skill's description must be text of 1 to 1,024 characters.");
  if (compatibility !== undefined && !isText(compatibility, 500))
    throw new Error("A skill's compatibility must be text of 1 to 500 characters.");
  return { ...fields, name, description };
}

function fieldsIn(source: string): Record<string, unknown> {
  try {
    return Object(parse(source, { logLevel: 'error', prettyErrors: false }));
  } catch (cause) {
    throw new Error(`The skill's front matter is not valid YAML: ${messageOf(cause)}`, { cause });
  }
}

function isText(value: unknown, longest: number): value is string {
  return typeof value === 'string' && value.trim() !== '' && value.length <= longest;
}
