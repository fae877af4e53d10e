// A parser reports only the symptoms of what merging and pasting do to a file.
import { ConfigSyntaxError } from './format';
import { lineNumberAt } from './splices';

/** Faults wherever they are. */
const STRAY_LINES: readonly (readonly [RegExp, string])[] = [
  [/^(?:<{7}|>{7})(?: |$)/m, 'a merge conflict marker was left in the file'],
  [/^```/m, 'a Markdown code fence was pasted into the file'],
];

/** Right inside a string, so they are only suspects, and only on the line of the fault. */
const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/\u00a0/, 'the line has a no-break space, which looks like a space but is none'],
  [/[\u2018\u2019\u201c\u201d]/, 'the line has a curly quote, which does not count as a quote'],
  [/\r(?!$)/, 'a line ends in CR alone: save it with LF or CRLF'],
];

export function withPlainCause(error: ConfigSyntaxError, text: string): ConfigSyntaxError {
  const stray = STRAY_LINES.find(([pattern]) => pattern.test(text));
  if (stray) return new ConfigSyntaxError(stray[1], lineNumberAt(text, text.search(stray[0])));
  const line = text.split('\n', error.line).at(-1) ?? '';
  const suspect = LOOKALIKES.find(([pattern, cause]) => pattern.test(line) && cause !== error.message);
  return suspect ? new ConfigSyntaxError(`${error.message}; ${suspect[1]}`, error.line) : error;
}
