/** One opening of a harness with a prompt. For "Open with AI", make one with a random id and no `from`. */
export interface Handoff {
  readonly id: string;
  /** The id of the harness that is opened. */
  readonly to: string;
  readonly folder: string;
  /** The session that is continued. */
  readonly from?: { readonly harness: string; readonly session: string };
}

export interface HandoffBrief {
  readonly handoff: Handoff;
  readonly prompt: string;
}
