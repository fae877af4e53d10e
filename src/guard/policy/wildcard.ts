/** Whether all of a text fits a pattern in which `*` is any text. It never backtracks, so no pattern can stall it. */
export function fitsWildcard(pattern: string, written: string): boolean {
  // To macOS, a name with its accents composed and with them decomposed is one file.
  const text = written.normalize();
  const [first = '', ...pieces] = pattern.normalize().split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - at >= last.length && text.endsWith(last);
}

/** The same for the names in a path, where a `**` of its own is any number of folders. */
export function fitsPath(pattern: readonly string[], names: readonly string[]): boolean {
  let reached = [0];
  for (const piece of pattern) {
    const first = reached[0];
    if (first === undefined) return false;
    reached =
      piece === '**'
        ? Array.from({ length: names.length - first + 1 }, (_, step) => first + step)
        : reached.filter((at) => at < names.length && fitsWildcard(piece, names[at] ?? '')).map((at) => at + 1);
  }
  return reached.includes(names.length);
}

/** Whether a shell's glob can match a name. `?` and `[…]` are taken for any text, which errs towards yes. */
export function mayMatch(glob: string, name: string): boolean {
  if (name.startsWith('.') && !glob.startsWith('.')) return false;
  return fitsWildcard(glob.replace(/\?|\[[^\]]{1,40}\]/g, '*'), name);
}
