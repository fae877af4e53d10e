import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseShell } from '../../src/core/shell/script';

const read = (source) => parseShell(source, { cwd: '/work', variables: { HOME: '/home/a b' } });
const commandsOf = (source) => read(source).pipelines.flatMap(({ commands }) => commands);

test.for([
  [`cat ~/x "~/x" \\~/x ~other`, ['/home/a b/x', '~/x', '~/x', '~other']],
  [`cat "$HOME"/x $\{HOME}/y '$HOME'`, ['/home/a b/x', '/home/a b/y', '$HOME']],
  [`cat a\\ b 'c'"d" $'e\\tf' *.{md,txt}`, ['a b', 'cd', 'e\tf', '*.md', '*.txt']],
  [`D=~/notes; cat "$D/x"`, ['/home/a b/notes/x']],
])('the words of %s are resolved', ([source, args]) => {
  expect(read(source).unmodelled).toBeUndefined();
  expect(commandsOf(source).at(-1).args).toEqual(args);
});

test('lists, pipelines and redirects keep their shape', () => {
  expect(read('a <in | b 2>&1 && c >>out || d; e').pipelines).toMatchObject([
    { after: ';', commands: [{ redirects: [{ writes: false, path: 'in' }] }, { program: 'b', redirects: [] }] },
    { after: '&&', commands: [{ program: 'c', redirects: [{ writes: true, path: 'out' }] }] },
    { after: '||' },
    { after: ';' },
  ]);
});

test.skipIf(process.platform === 'win32')('a cd holds for the commands after it, but not outside its subshell', () => {
  const commands = commandsOf('cd src && a; (cd /tmp; b); cd x | c; d; cd; e').filter(
    ({ program }) => program !== 'cd',
  );
  expect(commands.map(({ cwd }) => cwd)).toEqual(['/work/src', '/tmp', expect.any(String), '/work/src', '/home/a b']);
});

test.for([
  ['echo "$(inner)"', /substitution/],
  ['cat <<E\n`inner`\nE', /substitution/],
  ['for f in a; do inner; done', /loop/],
  ['bash -lc "inner"', /another shell/],
  ['inner &', /background/],
  ['inner $constructor', /only the shell knows/],
  ['inner "open', /not valid/],
])('%s cannot be modelled, yet its commands are found', ([source, reason]) => {
  expect(read(source).unmodelled).toMatch(reason);
  expect(commandsOf(source).map(({ program }) => program)).toContain('inner');
});

test('a quoted here-document is text', () => {
  expect(commandsOf("cat <<'E'\n$(inner)\nE").map(({ program }) => program)).toEqual(['cat']);
});

test('a script past the limits of size, nesting or expansion is refused', () => {
  expect(read('a '.repeat(600_000)).unmodelled).toMatch(/too long/);
  expect(read(`${'$('.repeat(20_000)}a${')'.repeat(20_000)}`).unmodelled).toBeDefined();
  expect(read(`${'{ '.repeat(20_000)}a${'; }'.repeat(20_000)}`).unmodelled).toBeDefined();
  expect(read(`a=x; ${'a=$a$a; '.repeat(100)} cat $a`).unmodelled).toMatch(/only the shell knows/);
});

test('any words come back as they were quoted', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'grapheme' })), (words) => {
      const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
      expect(commandsOf(`run ${quoted.join(' ')}`)).toMatchObject([{ program: 'run', args: words }]);
    }),
  );
});
