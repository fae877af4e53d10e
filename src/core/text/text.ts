/** Cuts text to `limit` characters, marking the cut, and never between the halves of a surrogate pair. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Text on one line, free of the control and direction characters that could steer a terminal or a reader. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
}

/** The same for text that keeps its lines and indentation. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

const TIME_UNITS = [
  ['year', 365 * 86_400_000],
  ['month', 30 * 86_400_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** How long ago an ISO 8601 time was, such as "3 days ago". */
export function age(time: string, now: number = Date.now()): string {
  const elapsed = now - Date.parse(time);
  const unit = TIME_UNITS.find(([, length]) => elapsed >= length);
  return unit ? `${plural(Math.floor(elapsed / unit[1]), unit[0])} ago` : 'just now';
}
