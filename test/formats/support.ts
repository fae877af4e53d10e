import { openDocument } from '../../src/connectors/formats/document';

export const set = (path, value) => ({ kind: 'set', path, value });
export const append = (path, value) => ({ kind: 'append', path, value });
export const remove = (...path) => ({ kind: 'remove', path });

export function edited(format, text, ...edits) {
  return openDocument(format, text).edit(edits).text;
}

/** How a file is refused, as "line: cause". */
export function refusal(format, text, ...edits) {
  try {
    return `accepted as ${edited(format, text, ...edits)}`;
  } catch (error) {
    return error.line ? `${error.line}: ${error.message}` : error.message;
  }
}
