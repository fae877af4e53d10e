import fc from 'fast-check';
import { expect, test } from 'vitest';
import { termsOf } from '../../src/memory/search/terms';
import { IndexFile, writeIndexFile } from '../../src/memory/store/indexFile';
import { unpack } from '../../src/memory/store/packedLines';
import { allocateFresh, ROW_SHIFT } from '../../src/memory/store/postings';
import { OpenSegment } from '../../src/memory/store/segment';
import { keyOf } from '../../src/memory/store/termTable';
import { useSandbox } from '../support/useSandbox';

const anyTexts = fc.array(fc.oneof(fc.lorem({ maxCount: 40 }), fc.string({ unit: 'binary', maxLength: 400 })), {
  maxLength: 60,
});

test('an index finds exactly the rows that hold each term, and their lines, in memory and from its file', () => {
  const sandbox = useSandbox();
  const [database, file] = [sandbox.write('1.db', ''), sandbox.write('1.index', '')];
  fc.assert(
    fc.property(anyTexts, (texts) => {
      const open = new OpenSegment();
      const lines = texts.map((text, id) => {
        const record = { id: `${id}`, session: 's', harness: 'codex', kind: 'answer', time: '2027-01-01', text };
        open.add(record, JSON.stringify(record));
        return JSON.stringify(record);
      });
      const held = texts.map((text) => new Set(termsOf(text)));
      const terms = [...new Set(texts.flatMap(termsOf)), 'not a term'];
      const wanted = terms.map((term) => held.flatMap((set, row) => (set.has(term) ? row : [])));
      const expectWhole = (segment) => {
        const rowsOf = (term) => Array.from(segment.postings(keyOf(term), allocateFresh), (each) => each >>> ROW_SHIFT);
        expect(terms.map(rowsOf)).toEqual(wanted);
        expect(lines.map((_, row) => segment.line(row))).toEqual(lines);
      };

      expectWhole(open);
      expect([...unpack(open.lines.pack([...lines.keys()]))]).toEqual(lines);
      writeIndexFile(file, open, database);
      const index = IndexFile.open(file, database);
      expectWhole(index);
      index.close();
    }),
    { numRuns: 30 },
  );
});

test('an index that inherits from another is the one that its records alone would give', () => {
  const sandbox = useSandbox();
  const [database, file] = [sandbox.write('1.db', ''), sandbox.write('1.index', '')];
  const contentOf = (segment) => {
    const { termKeys } = segment.index.pack();
    const terms = [...termKeys.toSorted()].filter(Boolean);
    return [segment.columns, terms.map((key) => [key, ...segment.postings(key, allocateFresh)])];
  };
  const labelsSpelledOut = (segment) => {
    const [{ labels, harness, session, branch, ...numbers }, terms] = contentOf(segment);
    return [numbers, labels.toSorted(), [...harness, ...session, ...branch].map((at) => labels[at]), terms];
  };
  const fates = fc.array(fc.tuple(fc.lorem({ maxCount: 20 }), fc.nat(5), fc.boolean()), { maxLength: 40 });
  fc.assert(
    fc.property(fates, fc.lorem(), (rows, added) => {
      const [parent, fresh, heir] = [new OpenSegment(), new OpenSegment(), new OpenSegment()];
      const recordOf = (id, text, session) => ({ id, session, harness: 'codex', kind: 'note', time: '2027', text });
      const keep = (record) => {
        fresh.add(record, JSON.stringify(record));
        return heir.lines.push(JSON.stringify(record));
      };
      const newRows = rows.map(([text, session, stays], at) => {
        const record = recordOf(`${at}`, `Topic: ${text}`, `s${session}`);
        parent.add(record, JSON.stringify(record));
        return stays ? keep(record) : -1;
      });
      keep(recordOf('new', added, 's0'));
      writeIndexFile(file, parent, database);
      const index = IndexFile.open(file, database);
      heir.inherit(index.columns, index.packed, newRows);
      heir.indexTheRest();
      index.close();
      expect(labelsSpelledOut(heir)).toEqual(labelsSpelledOut(fresh));
    }),
    { numRuns: 30 },
  );
});
