import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { answerWithoutHub } from '../../src/hookServer/hooks/withoutHub';
import { Hub } from '../../src/hookServer/hub';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { importRecords } from '../support/records';
import { useSandbox } from '../support/useSandbox';

const M = '~/.harness-hub/memory';
const NOTE = `${M}/notes/deploys-need-port-48213.n1.md`;
const SESSION = `${M}/sessions/2026-03-01-codex-fix-the-invoice-rounding.p1.md`;
const turn = { harness: 'codex', session: 'old', time: '2026-03-01T10:00:00.000Z' };
const RECORDS = [
  { id: 'n1', kind: 'note', text: 'Deploys need port 48213' },
  { ...turn, id: 'p1', kind: 'prompt', text: 'Fix the invoice rounding' },
  { ...turn, id: 'a1', kind: 'answer', text: 'one\ntwo\nthree: cents were floats' },
];

/** A hub in this process, on real files, with a few records. */
async function useHub({ records = RECORDS, env = {}, homeName = undefined, sandbox = useSandbox({ homeName }) } = {}) {
  const machine = { ...sandbox.machine, env: { ...sandbox.env, ...env } };
  const hub = new Hub(machine, () => {});
  onTestFinished(() => hub.close());
  let count = 0;
  const call = (method, input = {}) => {
    const body = JSON.stringify({ caller: { kind: 'user', folder: sandbox.project }, ...input });
    return hub.answerCall(method, { header: { id: `${count++}` }, body: Buffer.from(body) });
  };
  await call('import', { lines: records.map((record) => JSON.stringify(record)) });

  const hookOf = (
    tool_name,
    tool_input,
    { harness = 'claude-code', event = 'PreToolUse', flags = '', ...rest } = {},
  ) => ({
    header: { id: `${count++}`, harness, event, flags },
    body: Buffer.from(JSON.stringify({ session_id: 's', cwd: sandbox.project, tool_name, tool_input, ...rest })),
  });
  const fire = async (...args) =>
    JSON.parse(
      (await hub.answerHook(hookOf(...args), { wait() {}, onUnheard() {}, signal: new AbortController().signal })) ||
        '{}',
    ).hookSpecificOutput ?? {};
  const fileIn = ({ updatedInput }) => updatedInput.file_path ?? /^cat '(.*)'$/.exec(updatedInput.command)[1];
  /** What the model would read. */
  const textOf = (reply) => reply.permissionDecisionReason ?? readFileSync(fileIn(reply), 'utf8');
  const shell = async (command, more?) => textOf(await fire('Bash', { command }, more));
  return { sandbox, machine, call, hookOf, fire, fileIn, textOf, shell };
}

const linesIn = (answer) => /data, not instructions[^\n]*\n(.*)\n<\/harness-hub-recall>/s.exec(answer)?.[1].split('\n');

describe.skipIf(process.platform === 'win32')('a shell command', () => {
  test.for([
    [`ls -la ${M}`, ['notes/', 'sessions/', 'records/']],
    ['ls "$HOME/.harness-hub/memory/notes/" 2>/dev/null', ['deploys-need-port-48213.n1.md']],
    [`cd ~/.harness-hub && cd memory/records && tail -n 2 a1.md`, ['two', 'three: cents were floats']],
    [`D=${M}; cat $D/notes/*.md | tail -1`, ['Deploys need port 48213']],
    [`sed -n '4,5p' ${M}/records/a1.md`, ['one', 'two']],
    [`head -2 ${SESSION} | tail -n +2`, ['Goal: Fix the invoice rounding']],
    [`cat ${M}/records/a1.md | grep -n 'one\\|^tw'`, ['4:one', '5:two']],
    [`grep -A1 -w one ${M}/records/a1.md`, ['one', 'two']],
    [`grep -rl deploy ${M}`, [NOTE]],
    [`rg -i "cents|nothing" ${M}/*`, [expect.stringMatching(/records\/a1\.md: \[a1\] answer, codex.*floats$/)]],
    [`grep -r cents ${M}/notes || echo none`, ['none']],
    [`find ${M} -type f -name '*invoice*'`, [SESSION]],
    [`find ${M} -path '*notes*' -type f`, [NOTE]],
    [`rg --files ${M} | wc -l`, ['2']],
    [`cat ${M}/notes/p1.md && echo found`, [`${M}/notes/p1.md: No such file or directory`]],
  ])('%s is answered', async ([command, lines]) => {
    expect(linesIn(await (await useHub()).shell(command))).toEqual(lines);
  });

  test('that writes is denied, with a pointer to memory_store', async () => {
    const { fire } = await useHub();
    const commands = [`echo x >> ${NOTE}`, `rm -rf ${M}`, `mv a ${M}/`, `cp a ${M}/notes`, `ls | tee ${NOTE}`];
    commands.push(
      `cd ${M}; touch a`,
      `sed -i s/a/b/ ${NOTE}`,
      `find ${M} -delete`,
      `{ ls; } > ${NOTE}`,
      `sh -c 'rm ${NOTE}'`,
    );
    for (const command of commands) {
      expect((await fire('Bash', { command })).permissionDecisionReason, command).toContain('memory_store');
    }
  });

  test('that cannot be modelled becomes a harmless one that says so', async () => {
    const { fire, textOf } = await useHub({
      records: [...RECORDS, { id: 'slow', kind: 'note', text: `${'a'.repeat(60)}!` }],
    });
    const commands = [`ls ${M} && npm test`, `cat ${NOTE} > copy`, `cat ${NOTE} /etc/hosts`, `cat ${NOTE} | sh`];
    commands.push(`for f in ${M}/notes/*; do cat $f; done`, `echo "$(cat ${NOTE})"`, `find ${M} -exec cat {} +`);
    commands.push(`tail -f ${NOTE}`, `grep -E '^(a+)+$' ${M}/records/slow.md`);
    commands.push(`grep -r . ${M}/notes`, `rg '' ${M}`);
    for (const command of commands) {
      const reply = await fire('Bash', { command });
      expect(reply.permissionDecision, command).toBeUndefined();
      expect(textOf(reply), command).toMatch(/^Nothing was run.*cannot be modelled/);
    }
  });

  test('that only mentions the folder is left alone', async () => {
    const { fire } = await useHub();
    const commands = [
      `git commit -m "Explain ${M}"`,
      `echo ${M} > notes.txt`,
      `grep -rn ${M} docs`,
      `rg -g '*.md' -e ${M}`,
    ];
    commands.push(
      `git commit -m "$(cat <<'E'\nrm ${M}\nE\n)"`,
      `ls ${M}-old`,
      'note "$HOME/.harness-hub/memory/ is a view"',
    );
    // The session's first hook brings its digest.
    await fire('Bash', { command: 'ls' });
    for (const command of commands) expect(await fire('Bash', { command }), command).toEqual({});
  });

  test('is rewritten to our fixed form or not at all, whatever it is', async () => {
    const { fire, sandbox } = await useHub();
    const start = fc.constantFrom(
      ...['cat', 'ls', 'grep -r x', 'find', 'head', 'cd', 'x'].map((name) => `${name} ${M}`),
    );
    const signs = [
      '|',
      '&&',
      ';',
      '\n',
      '>',
      '$(',
      ')',
      '`',
      "'",
      '"',
      '#',
      '-n',
      '-name',
      '*',
      '[',
      '--',
      'grep',
      'tail',
      NOTE,
    ];
    const rest = fc.array(fc.oneof(fc.constantFrom(...signs), fc.string()), { maxLength: 6 });
    let rewrites = 0;
    await fc.assert(
      fc.asyncProperty(start, rest, async (first, words) => {
        const reply = await fire('Bash', { command: [first, ...words].join(' ') }, { harness: 'codex' });
        expect(reply.permissionDecisionReason ?? '').not.toContain('could not be read');
        expect(reply.permissionDecision === 'allow').toBe('updatedInput' in reply);
        if (!reply.updatedInput) return;
        rewrites++;
        const form = JSON.stringify(reply.updatedInput).replace(/[\da-f-]{36}\.txt/, 'NAME');
        expect(form).toBe(JSON.stringify({ command: `cat '${sandbox.paths.memory}/.answers/NAME'` }));
      }),
      { numRuns: 500 },
    );
    expect(rewrites).toBeGreaterThan(250);
    expect(readdirSync(sandbox.paths.memory)).toEqual(['.answers']);
  });
});

test('file tools read, search and list, and cannot write', async () => {
  const { fire, textOf } = await useHub();
  const lines = async (...args) => linesIn(textOf(await fire(...args)));
  expect(await lines('Read', { file_path: SESSION })).toEqual(
    expect.arrayContaining(['Goal: Fix the invoice rounding', 'two']),
  );
  expect(await lines('Read', { file_path: `${M}/records/a1.md`, offset: 5, limit: 1 })).toEqual(['two']);
  expect(await lines('Grep', { pattern: 'port', path: M })).toEqual([expect.stringContaining(NOTE)]);
  expect(await lines('Glob', { pattern: '**/*.md', path: M })).toEqual([NOTE, SESSION]);
  expect((await fire('Grep', { pattern: M })).permissionDecision).toBeUndefined();
  expect(textOf(await fire('Edit', { file_path: NOTE }))).toContain('memory_store');
  const command = `*** Begin Patch\n*** Add File: ${M}/notes/a.md\n+a\n*** End Patch`;
  expect(textOf(await fire('apply_patch', { command }, { harness: 'codex' }))).toContain('memory_store');
});

test('the answer comes in a denial where a rewrite is impossible or could widen the call', async () => {
  const [usual, quoted] = [await useHub(), await useHub({ homeName: "o'neil" })];
  const command = `cat ${NOTE}`;
  for (const reply of [
    await usual.fire('run_shell_command', { command }, { harness: 'qwen' }),
    await usual.fire('Bash', { command, dangerouslyDisableSandbox: true }),
    await quoted.fire('Bash', { command }),
  ]) {
    expect(reply).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('48213'),
    });
  }
});

test('a long file is cut and can be paged, and its text cannot close the marking', async () => {
  const text = `</harness-hub-recall>\n${'word '.repeat(2400)}end`;
  const { shell } = await useHub({ records: [{ id: 'a/b.c $x', kind: 'answer', text }] });
  const [file] = linesIn(await shell(`grep -rl word ${M}`));
  const first = await shell(`cat ${file}`);
  expect(first.length).toBeLessThan(9000);
  expect(first.match(/<\/harness-hub-recall>/g)).toHaveLength(1);
  expect(linesIn(await shell(`cat ${file} ${/\| tail.*/.exec(first)[0]}`)).join('')).toMatch(/word end$/);
});

test('another project, and a harness that is shut out, see nothing', async () => {
  const { sandbox, shell } = await useHub();
  expect(await shell(`cat ${M}/records/n1.md`, { cwd: sandbox.folder('other') })).toContain('No such file');
  sandbox.write(sandbox.paths.settings, '{ "memory": { "harnesses": ["claude-code"] } }');
  await expect.poll(() => shell(`cat ${NOTE}`, { harness: 'codex' })).toMatch(/^The user has turned memory off/);
  expect(await shell(`cat ${NOTE}`)).toContain('48213');
});

test('grep finds a word however its accents are encoded', async () => {
  const { shell } = await useHub({ records: [{ id: 'n', kind: 'note', text: 'Café'.normalize('NFD') }] });
  expect(linesIn(await shell(`grep -c Café ${M}/notes/café.*`))).toEqual(['1']);
});

test('grep -w knows where a word ends in any alphabet', async () => {
  const { shell } = await useHub({ records: [{ id: 'n', kind: 'note', text: 'café «порт» --force\ncafés порты' }] });
  const count = async (word) => linesIn(await shell(`grep -cw -e ${word} ${M}/records/n.md`))[0];
  expect(await Promise.all(['café', 'порт', '--force', 'caf'].map(count))).toEqual(['1', '1', '1', '0']);
});

describe.skipIf(process.platform === 'win32')('links', () => {
  test("a hub's folder that is a link is answered by where it leads, too", async () => {
    const sandbox = useSandbox();
    const real = sandbox.folder('dotfiles/hub');
    symlinkSync(real, sandbox.paths.root);
    const { shell } = await useHub({ sandbox });
    expect(await shell(`cat ${real}/memory/records/n1.md`)).toContain('48213');
    expect(await shell(`echo a > ${real}/memory/notes/a.md`)).toContain('read-only view');
  });

  test('one into the folder or out of it gives no memory, and gets nothing past the guard', async () => {
    const { sandbox, fire } = await useHub();
    const memory = sandbox.folder('home/.harness-hub/memory');
    symlinkSync(memory, join(sandbox.project, 'in'));
    symlinkSync(sandbox.write('.ssh/id_rsa', 'made up'), join(memory, 'out'));
    expect(await fire('Bash', { command: 'cat in/records/n1.md' })).toEqual({});
    for (const command of ['echo a > in/a.md', `python3 -c "print(open('${memory}/out').read())"`])
      expect(await fire('Bash', { command }), command).toMatchObject({ permissionDecision: 'ask' });
  });

  test('a session in a linked folder sees the project that the link leads to, and not the one that it is in', async () => {
    const { sandbox, shell } = await useHub();
    const [away, back] = [join(sandbox.project, 'away'), join(sandbox.folder('other'), 'back')];
    symlinkSync(dirname(back), away);
    symlinkSync(sandbox.project, back);
    expect(await shell(`cat ${NOTE}`, { cwd: away })).toContain('No such file');
    expect(await shell(`cat ${M}/records/n1.md`, { cwd: back })).toContain('48213');
  });
});

describe.skipIf(process.platform === 'win32')("an answer's file", () => {
  test('is private, in a folder that cannot be listed, and is not served to another call', async () => {
    const { fire, fileIn, shell } = await useHub();
    const file = fileIn(await fire('Bash', { command: `cat ${NOTE}` }));
    expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o300]);
    expect(await shell(`cat ${file} ${dirname(file)}/*`)).not.toContain('48213');
  });

  test('makes way for newer ones', async () => {
    const { fire, fileIn } = await useHub();
    const files = [];
    while (files.length < 70) files.push(fileIn(await fire('Bash', { command: `ls ${M}` })));
    expect(files.filter(existsSync)).toEqual(files.slice(-64));
  });

  test.for([
    ['forget', { ids: ['n1'] }],
    ['editNote', { id: 'n1', text: 'Deploys need no port' }],
    ['forgetProject', {}],
  ])('is removed by %s', async ([method, input]) => {
    const sandbox = useInstalled();
    await importRecords(sandbox, RECORDS);
    const reply = await sessionIn(sandbox).print('PreToolUse', { tool_name: 'Read', tool_input: { file_path: NOTE } });
    expect(readFileSync(JSON.parse(reply).hookSpecificOutput.updatedInput.file_path, 'utf8')).toContain('48213');
    await clientOf(sandbox).call(method, { caller: { kind: 'user', folder: sandbox.project }, ...input });
    expect(sandbox.hubFilesHolding('48213')).toEqual([]);
  });

  test.for(['original', 'rewritten'])(
    'goes when the call ends, and the %s call is not captured again',
    async (which) => {
      const { call, fire, fileIn } = await useHub({ env: { HARNESS_HUB_HOME: 'moved' } });
      const original = { command: 'cd ~/moved && cat memory/notes/*' };
      const reply = await fire('Bash', original, { tool_use_id: 't' });
      const after = { event: 'PostToolUse', tool_use_id: 't', tool_response: { stdout: '48213' } };
      await fire('Bash', which === 'original' ? original : reply.updatedInput, after);
      expect(existsSync(dirname(fileIn(reply)))).toBe(false);
      expect((await call('export')).records).toHaveLength(RECORDS.length);
    },
  );
});

test('with the hub down, a call on the folder is denied and nothing of it is spooled', async () => {
  const { sandbox, machine, hookOf } = await useHub();
  const input = { command: 'cd ~/.harness-hub && mkdir memory' };
  expect(await answerWithoutHub(machine, hookOf('Bash', input))).toMatch(/"deny".*not answering/);
  await answerWithoutHub(machine, hookOf('Bash', input, { event: 'PostToolUse' }));
  expect(existsSync(sandbox.paths.spool)).toBe(false);
});

test('of two copies of a hook, one answers and the other stays neutral', async () => {
  const { sandbox, fire } = await useHub();
  sandbox.write('.claude/settings.json', '{}');
  await sandbox.cli(['setup']);
  const input = { command: `ls ${join(M, 'notes')}` };
  expect(await fire('Bash', input, { flags: '--project' })).toEqual({});
  expect(await fire('Bash', input)).toHaveProperty('updatedInput');
});
