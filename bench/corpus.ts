// Made-up sessions from real text: the prose and the code of the packages that this project installs.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../test/support/sandbox';

function seededRandom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const sources = loadSources();

function loadSources() {
  const folder = realpathSync(join(repository, 'node_modules'));
  const files = readdirSync(folder, { recursive: true }).sort();
  const textOf = (pattern) =>
    files.filter((name) => pattern.test(name)).map((name) => readFileSync(join(folder, name), 'utf8'));
  const sentences = textOf(/\.md$/).flatMap((text) => text.split(/(?<=[.?!])\s+|\n\n/));
  return {
    sentences: [...new Set(sentences.filter((each) => /^[A-Z][^|<>[\]\n]{30,200}[.?]$/.test(each)))],
    code: textOf(/\.d\.ts$/).flatMap((text) =>
      text.split('\n').filter((line) => line.length > 20 && line.length < 120),
    ),
    paths: files.filter((name) => /\.[jt]s$/.test(name)),
  };
}

/** Sessions of 10 to 90 records, a prompt and an answer to every six tool calls or so. */
export function* records(seed) {
  const { sentences, code, paths } = sources;
  const random = seededRandom(seed);
  const run = (list, length) => {
    const start = random(list.length);
    return Array.from({ length }, (_, at) => list[(start + at * (1 + random(3))) % list.length]);
  };
  for (let id = 0, session = 0; ; session++) {
    const origin = { session: `s${session}`, harness: ['claude-code', 'codex', 'gemini'][session % 3], branch: 'main' };
    const record = (kind, text, tool?) => ({
      id: `r${id++}`,
      ...origin,
      kind,
      time: new Date(1.7e12 + id * 60_000).toISOString(),
      text,
      tool,
    });
    for (let turns = 1 + random(10); turns > 0; turns--) {
      yield record('prompt', [...run(sentences, 1), ...run(sentences, random(2))].join(' '));
      for (let calls = random(13); calls > 0; calls--) {
        const file = paths[random(paths.length)];
        yield record('tool', `Read ${file}\n${run(code, 1 + random(7)).join('\n')}`, {
          name: 'Read',
          action: 'read',
          outcome: 'ok',
          files: [file],
        });
      }
      yield record('answer', [...run(sentences, 1 + random(2)), ...run(sentences, 1 + random(3))].join(' '));
    }
  }
}

/** Questions of this many words, in the same language as the records. */
export function queries(count, words) {
  const random = seededRandom(words);
  const sentence = () => sources.sentences[random(sources.sentences.length)];
  return Array.from({ length: count }, () =>
    `${sentence()} ${sentence()} ${sentence()}`
      .split(' ')
      .slice(1, 1 + words)
      .join(' '),
  );
}
