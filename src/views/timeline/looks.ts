import type { MarkKind } from './protocol';

/** Each kind has a shape of its own, as an SVG path around the origin. Its colour is `--KIND` in the style sheet. */
export const LOOKS: Record<MarkKind, { readonly name: string; readonly path: string }> = {
  prompt: { name: 'Prompt', path: 'M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0' },
  answer: { name: 'Answer', path: 'M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0M-3 0a3 3 0 1 1 6 0a3 3 0 1 1-6 0' },
  tool: { name: 'Tool', path: 'M-1.5-6h3v12h-3z' },
  failure: { name: 'Failure', path: 'M0-6L6 5H-6z' },
  denial: { name: 'Denial', path: 'M-4-6L0-2L4-6L6-4L2 0L6 4L4 6L0 2L-4 6L-6 4L-2 0L-6-4z' },
  recall: { name: 'Recall', path: 'M0-6L6 0L0 6L-6 0z' },
  message: { name: 'Message', path: 'M-6-5H6V3H0L-4 7V3H-6z' },
  handoff: { name: 'Hand-off', path: 'M-7-5L0 0L-7 5zM0-5L7 0L0 5z' },
};
