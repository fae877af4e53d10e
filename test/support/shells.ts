const AWKWARD_REPLY = { note: "it's \\ $fine" };

/** A dialect with one event whose neutral reply is silence, and one whose reply is hard to quote. */
export const TALKATIVE = { points: { Quiet: { reply: () => undefined }, Loud: { reply: () => AWKWARD_REPLY } } };

export const NEUTRAL = ['', JSON.stringify(AWKWARD_REPLY)];
