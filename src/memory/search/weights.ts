/** The numbers that ranking was tuned on. docs/performance.md has the method. */
export const WEIGHTS = {
  /** How much of a neighbour's match counts for a record: an answer seldom repeats the question's words. */
  context: { previous: 0.5, previousIfAsking: 0.8, secondPrevious: 0.4, next: 0.3, secondNext: 0.2, tool: 0.5 },
  /** A term counts once, for its best source, and this much for each other. */
  repeatedInContext: 0.3,
  /** These two are added, as shares of the best record's score. */
  session: 0.6,
  namedPeriod: 1,
  /** In rare words. */
  weakMatch: 2,
  /** The rest multiply. */
  kind: { prompt: 0.85, answer: 1, tool: 0.7, note: 1.5 },
  pinned: 1.2,
  termInLabel: 1.3,
  saysWhen: 1.3,
  endsInQuestion: 0.9,
  /** A longer turn says more, which BM25's length rule alone undervalues. */
  substanceExponent: 0.15,
  branch: { current: 1, other: 0.95, unmerged: 0.7 },
  /** For each better hit from the same session, so that one session does not fill the list. */
  sameSession: 0.85,
};
