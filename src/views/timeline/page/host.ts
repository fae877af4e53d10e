import type { Anchor } from '../layout/span';
import type { FromPage } from '../protocol';

/** What outlasts the page while its tab is hidden. The editor writes it to disk, so it holds no text. */
export interface Kept {
  readonly allProjects: boolean;
  readonly scrollTop: number;
  readonly anchor?: Anchor;
  readonly selected?: { readonly lane: string; readonly id: string };
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

export const host = acquireVsCodeApi();

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}
