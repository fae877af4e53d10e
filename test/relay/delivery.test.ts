import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { messageBlock, withoutMessages } from '../../src/core/text/messageBlock';
import { Delivery } from '../../src/relay/delivery';
import { userIn } from '../../src/relay/directory';
import { Mailboxes } from '../../src/relay/mailboxes';
import { useSandbox } from '../support/useSandbox';

const agent = { name: 'codex-otter', harness: 'codex', session: 's', mailbox: 'm', project: '/p', cwd: '/p' };
const messageOf = (id, text) => ({
  ...{ id, text, kind: 'note', state: 'queued', time: new Date().toISOString() },
  ...{ from: userIn('/p', '/p'), to: agent },
});

test('whatever is retried, cut, claimed or restarted, each message arrives once and in order', () => {
  const file = join(useSandbox().root, 'messages.jsonl');
  const step = fc.constantFrom(
    'send',
    'send',
    'sendLong',
    'take',
    'retry',
    'cut',
    'claim',
    'confirm',
    'return',
    'crash',
  );
  const property = fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
    rmSync(file, { force: true });
    let mailboxes = new Mailboxes(file, () => {});
    const delivery = () => new Delivery(mailboxes, undefined);
    const [sent, heard] = [[], []];
    const idsOf = ({ messages }) => messages.map(({ id }) => id);
    let last = null;
    let claim = null;
    const send = (id, text) => sent.push(id) && mailboxes.add(messageOf(id, text));
    const settle = (delivered) => {
      if (claim) delivery().settle(claim.id, delivered);
      if (claim && delivered) heard.push(...claim.ids);
      claim = null;
    };
    const actions = {
      send: (id) => send(id, 'short'),
      sendLong: (id) => send(id, 'x'.repeat(6000)),
      take(id) {
        const ids = idsOf(delivery().take(agent, id));
        heard.push(...ids);
        if (ids.length > 0) last = { id, ids };
      },
      retry: () => last && expect(idsOf(delivery().take(agent, last.id))).toEqual(last.ids),
      cut(id) {
        delivery().take(agent, id);
        delivery().takeBack(id);
      },
      claim: (id) => (claim ??= { id, ids: idsOf(delivery().claim(agent, id)) }),
      confirm: () => settle(true),
      return: () => settle(false),
      crash() {
        appendFileSync(file, '{"key":"torn","se');
        mailboxes = new Mailboxes(file, () => {});
      },
    };
    for (const [at, name] of [...steps, 'return', ...steps.map(() => 'take')].entries()) actions[name](`${at}`);
    expect(heard).toEqual(sent);
  });
  fc.assert(property, { numRuns: 40 });
});

test('no text leaves its frame, and the frame is taken out of what is captured', () => {
  const pieces = [
    '<harness-hub-message>',
    '</harness-hub-message>',
    '&lt;/harness-hub-message&gt;',
    '\n',
    'From the user',
    'x',
  ];
  const texts = fc.array(fc.constantFrom(...pieces)).map((chosen) => chosen.join(''));
  fc.assert(
    fc.property(texts, (text) => {
      const block = messageBlock(messageOf('1', text));
      expect(block.split('\n').filter((line) => !line.startsWith('> '))).toHaveLength(3);
      expect(withoutMessages(`a${block}b`)).toBe('ab');
    }),
  );
});
