import fc from 'fast-check';
import { expect, test } from 'vitest';
import { updateInPlace } from '../../src/views/ui/updateInPlace';

const row = (id, label, children = []) => ({ id, label, children });

test('only the rows that differ are redrawn', () => {
  const drawn = [row('question', 'ls'), row('group', 'Others', [row('a', 'idle'), row('b', 'idle')])];
  const wanted = [row('question', 'ls'), row('group', 'Others', [row('a', 'idle'), row('b', 'working')])];
  const updated = updateInPlace(drawn, wanted);
  expect(updated).toHaveLength(1);
  expect(updated[0]).toBe(drawn[1].children[1]);
  expect(updateInPlace(drawn, wanted)).toEqual([]);
  expect(updateInPlace(drawn, wanted.toReversed())).toBeUndefined();
});

test('the drawn rows end up as the wanted ones, or untouched', () => {
  const rowsOf = (children) =>
    fc.array(
      fc.record({ id: fc.constant('a'), label: fc.constantFrom('x', 'y'), children }, { requiredKeys: ['children'] }),
      { maxLength: 2 },
    );
  const rows = rowsOf(rowsOf(fc.constant([]))).map((each) => structuredClone(each));
  fc.assert(
    fc.property(rows, rows, (drawn, wanted) => {
      const before = structuredClone(drawn);
      const updated = updateInPlace(drawn, wanted);
      expect(drawn).toEqual(updated ? wanted : before);
    }),
  );
});
