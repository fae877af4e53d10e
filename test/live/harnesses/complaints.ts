/** The lines in which a program complains of something. */
export function complaintsIn(text: string) {
  return text.split('\n').filter((line) => /warn|error|fail|invalid|deprecat/i.test(line));
}
