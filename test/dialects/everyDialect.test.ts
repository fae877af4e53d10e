import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HARNESSES } from '../../src/connectors/registry';
import { hookOf } from '../support/contract';

const hooked = HARNESSES.filter(({ dialect }) => dialect);

/** The names that dialects look for, so that random payloads reach their code. */
const FIELDS =
  `session_id sessionId conversation_id conversationId cwd workspace_roots workspacePaths tool_name toolName
  tool_input toolInput toolArgs toolCall tool_response toolResult extra prompt input output event ctx args name`.split(
    /\s+/,
  );

describe.each(hooked)('harness dialects: $id', ({ id, dialect }) => {
  test('a pass never approves anything', () => {
    const neutral = Object.keys(dialect.points).map((event) => hookOf(id, event, {}).reply() ?? {});
    expect(neutral).toEqual(neutral.map(() => ({})));
  });

  test('no payload, however wrongly typed, makes it throw', () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.constant(process.cwd()),
        fc.dictionary(fc.constantFrom(...FIELDS), tie('value')),
      ),
    }));
    const usable = { session_id: 's', sessionId: 's', conversation_id: 's', conversationId: 's', cwd: process.cwd() };
    const payloads = fc.dictionary(fc.constantFrom(...FIELDS), value);
    fc.assert(
      fc.property(fc.constantFrom(...Object.keys(dialect.points)), payloads, (event, payload) => {
        expect(() =>
          hookOf(id, event, { ...usable, ...payload }).reply({ inject: 'T', rewrite: { a: 1 } }),
        ).not.toThrow();
      }),
    );
  });
});
