// Config files in many layouts, written without the product's code. Each comment is numbered so that it can be found.
import fc from 'fast-check';
import { Document, visit } from 'yaml';

const key = fc.constantFrom('a', 'hooks', 'x-y', 'a.b', 'two words', '__proto__', 'constructor', 'é', '7', 'no', '');
const text = fc.oneof(
  fc.constantFrom('// text', '/* text */', '# text', '}', '],', 'a: b', "it's", '"', '\\', 'one\ntwo\n', 'yes', '1.0'),
  fc.string({ unit: 'grapheme', maxLength: 6 }),
);

export function arbitraryValue(format) {
  const scalar = fc.oneof(text, fc.integer(), fc.constantFrom(true, 1.5, ...(format === 'toml' ? [] : [null])));
  return fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('value'), { maxLength: 3 }), tableOf(tie('value'))),
  })).value;
}

export function arbitraryFile(format) {
  const choices = fc.array(fc.nat(99), { minLength: 60, maxLength: 60 });
  return fc.tuple(tableOf(arbitraryValue(format)), choices).map(([data, numbers]) => {
    let drawn = 0;
    let comments = 0;
    const pick = (...options) => options[numbers[drawn++ % numbers.length] % options.length];
    const note = () => `note${comments++}, ] } "`;
    const body = WRITERS[format](data, { format, pick, note });
    // A YAML block scalar owns its final newline.
    const end = format === 'yaml' && /[|>]/.test(body) ? '' : pick('\n', '\n', '', '\n\n');
    return pick('', '', '\uFEFF') + (body + end).replaceAll('\n', pick('\n', '\r\n'));
  });
}

function tableOf(value) {
  return fc.array(fc.tuple(key, value), { maxLength: 4 }).map(Object.fromEntries);
}

const isTable = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

const WRITERS = { json: writeJson, jsonc: writeJson, json5: writeJson, toml: writeToml, yaml: writeYaml };

function writeJson(data, { format, pick, note }) {
  const unit = pick('  ', '    ', '\t', '');
  const lenient = format !== 'json';
  const comment = (indent) => (lenient ? pick('', '', '', ` /* ${note()} */`, ` // ${note()}\n${indent}`) : '');
  const name = (key) => (format === 'json5' && /^[a-z_]+$/.test(key) ? pick(key, `'${key}'`) : JSON.stringify(key));
  const write = (value, indent) => {
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    const inner = indent + unit;
    const [before, after] = unit
      ? pick([`\n${inner}`, `\n${indent}`], [`\n${inner}`, `\n${indent}`], [' ', ' '], ['', ''])
      : ['', ''];
    const entries = Object.entries(value);
    const items = entries.map(([key, item], index) => {
      const comma = index < entries.length - 1 || (lenient && pick(true, false)) ? pick(',', ',', ',', ' ,') : '';
      const label = isTable(value) ? `${name(key)}:${unit && ' '}` : '';
      return before + label + write(item, inner) + pick('', '', comment(inner)) + comma + comment(inner);
    });
    const inside = comment(inner) + items.join('') + after;
    return isTable(value) ? `{${inside}}` : `[${inside}]`;
  };
  return comment('') + write(data, '');
}

function writeToml(data, { pick, note }) {
  const name = (path) => path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
  const comment = () => pick('', '', '', ` # ${note()}`, `\n# ${note()}`, '\n');
  const pairs = (path, value) =>
    isTable(value) && Object.keys(value).length > 0 && pick(true, false)
      ? Object.entries(value).flatMap(([key, item]) => pairs([...path, key], item))
      : [`${name(path)} = ${inline(value)}`];
  const inline = (value) => {
    if (isTable(value))
      return `{ ${Object.entries(value)
        .flatMap(([key, item]) => pairs([key], item))
        .join(', ')} }`;
    if (!Array.isArray(value)) return JSON.stringify(value);
    if (pick(true, false)) return `[${value.map(inline).join(', ')}]`;
    return `[${value.map((item) => `\n  ${inline(item)},${comment()}`).join('')}\n]`;
  };
  const section = (path, table, header) => {
    const [lines, sections] = [[], []];
    for (const [key, value] of Object.entries(table)) {
      const inner = [...path, key];
      if (isTable(value) && pick(true, true, false)) sections.push(...section(inner, value, `[${name(inner)}]`));
      else if (Array.isArray(value) && value.length > 0 && value.every(isTable) && pick(true, true, false)) {
        sections.push(...value.flatMap((item) => section(inner, item, `[[${name(inner)}]]`)));
      } else lines.push(...pairs([key], value).map((line) => pick('', '', '  ') + line + comment()));
    }
    const implicit =
      !header || (lines.length === 0 && sections.length > 0 && !header.startsWith('[[') && pick(true, false));
    return [...(implicit ? [] : [header + comment()]), ...lines, ...sections];
  };
  return section([], data).join('\n');
}

function writeYaml(data, { pick, note }) {
  const document = new Document(data, { aliasDuplicateObjects: false });
  visit(document, {
    Node(role, node) {
      if (node.items) node.flow = node.items.length === 0 || pick(false, false, false, true);
      if (role === 'key') return;
      if (!node.items && pick(false, false, true)) node.comment = ` ${note()}`;
      if (!node.flow && pick(false, false, false, true)) node.commentBefore = ` ${note()}`;
    },
  });
  const layout = { indent: pick(2, 4), indentSeq: pick(true, false), nullStr: pick('null', '~'), lineWidth: 0 };
  const written = document.toString({ ...layout, flowCollectionPadding: pick(true, false) });
  return pick('', '', '---\n') + (/[|>]/.test(written) ? written : written.trimEnd());
}
