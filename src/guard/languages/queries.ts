import type { Inspection } from '../inspection';

const NOT_CODE = /'(?:[^']|'')*'|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;
const DESTROYS = [
  /^drop (?:database|schema|table|keyspace|tablespace|owned)\b/,
  /^truncate (?!\()/,
  /^alter table \S+ drop (?:column\b|(?!constraint |index |key |primary |foreign |check |partition )\S)/,
  /^(?:delete from \S+(?: \w+)?|update \S+ set (?:(?! where ).)*)(?: where (?:1 ?= ?1|true|1))?$/,
  /^match \(\w+\) detach delete\b/,
  /\.(?:dropdatabase\(|drop\(\)|(?:deletemany|remove)\( ?(?:\{ ?\})? ?\))/,
  /\.objects\.all\(\)\.delete\(\)|^[a-z:]+\.(?:delete|destroy)_all$/,
  /^flush(?:all|db)\b/,
];

/** Judges SQL, and the like statements of MongoDB, Redis, Cypher, Django and Rails. Strings and comments in it are data. */
export function checkQuery(query: string, inspection: Inspection): void {
  const code = query.replace(NOT_CODE, (text) => (text.startsWith("'") ? "''" : ' '));
  for (const each of code.split(';')) {
    const statement = each
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/^\\c \S+ /, '');
    const lower = statement.toLowerCase();
    if (DESTROYS.some((form) => form.test(lower))) inspection.flag('destroy-database', statement);
  }
}
