interface TreeNode<T> {
  readonly id?: string;
  readonly children: readonly T[];
}

/**
 * Makes the `drawn` rows equal to the `wanted` ones, and returns those to redraw: the editor knows a row by its object.
 * Undefined, with nothing changed, when they are not the same rows in the same order.
 */
export function updateInPlace<T extends TreeNode<T>>(drawn: readonly T[], wanted: readonly T[]): T[] | undefined {
  if (drawn.length !== wanted.length || drawn.some((row, at) => nameOf(row) !== nameOf(wanted[at] as T)))
    return undefined;
  return drawn.flatMap((row, at) => {
    const next = wanted[at] as T;
    const below = lookOf(row) === lookOf(next) ? updateInPlace(row.children, next.children) : undefined;
    if (below) return below;
    for (const key of Object.keys(row)) Reflect.deleteProperty(row, key);
    return Object.assign(row, next);
  });
}

function nameOf(row: TreeNode<unknown>): string {
  return row.id ?? lookOf(row);
}

function lookOf(row: TreeNode<unknown>): string {
  return JSON.stringify({ ...row, children: undefined });
}
