import { withoutMessages } from './messageBlock';
import { withoutRecall } from './recallBlock';
import { redact } from './redact';

/** Far more than is kept, so that a secret which straddles the final cut is still seen whole. */
const MARGIN = 20_000;
const GAP = '\n…\n';

/** The one way for text to become storable: nothing private, recalled, relayed or secret, and at most `limit` characters. */
export function sanitize(text: string, limit: number): string {
  const bounded = withoutMiddle(withoutPrivate(withoutMessages(withoutRecall(text))), limit + 2 * MARGIN);
  // A cut, ours or a harness's, can leave half of a surrogate pair, which is not valid text for a model's API.
  return withoutMiddle(redact(bounded).trim(), limit).replace(/\p{Cs}/gu, '');
}

/** A tag that is never closed hides all that follows it. */
export function withoutPrivate(text: string): string {
  let depth = 0;
  let kept = '';
  for (const piece of text.split(/(<\/?private>)/i)) {
    const tag = piece.length <= '</private>'.length ? piece.toLowerCase() : '';
    if (tag === '<private>') depth++;
    else if (tag === '</private>') depth = Math.max(0, depth - 1);
    else if (depth === 0) kept += piece;
  }
  return kept;
}

/** Keeps both ends, since output states its subject first and its result last. No word is cut in two. */
function withoutMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor((limit - GAP.length) / 2);
  const [head, tail] = [text.slice(0, half), text.slice(-half)];
  const wordReach = Math.min(200, half >> 2);
  const headEnd = head.slice(-wordReach).search(/\s\S*$/);
  const tailStart = tail.slice(0, wordReach).search(/\s/);
  return (
    head.slice(0, half - wordReach + Math.max(headEnd, 0)) + GAP + tail.slice(tailStart < 0 ? wordReach : tailStart + 1)
  );
}
