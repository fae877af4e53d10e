import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { nkeys } from '@nats-io/transport-node';
import { expect, onTestFinished, test } from 'vitest';
import { Broker } from '../../src/relay/machines/broker';
import { connectionOptions } from '../../src/relay/machines/connection';
import { runtimeFolder } from '../support/sandbox';
import { useMachine, useServer } from './support';

test('a link that is down shows its cause, hides the credentials, and follows the settings', async () => {
  const server = await useServer();
  const [token, wrong] = ['plum-orchard-1', 'pear-orchard-2'];
  const a = await useMachine({ server: server.url, token: wrong });
  await expect.poll(a.problem).toMatch(/link to other machines is down: .*refused/);
  expect(await a.agent.prompt('hooks go on')).toBe('');
  await server.start('--auth', token);
  await expect.poll(a.problem).toMatch(/Authorization Violation/i);
  for (const command of ['status', 'doctor']) {
    const { stdout, stderr } = await a.sandbox.cli([command]);
    expect(stdout).toMatch(/Authorization Violation/i);
    expect(stdout + stderr).not.toContain(wrong);
  }
  const { settings, state } = a.sandbox.paths;
  expect(a.sandbox.hubFilesHolding(wrong).sort()).toEqual([settings, join(state, 'last-good-settings.json')]);

  const b = await useMachine({});
  const verdictOn = async ({ sandbox }, file) => (await sandbox.cli(['guard', 'check', `cat ${file}`])).stdout;
  for (const file of [settings, join(state, 'last-good-settings.json'), join(state, 'machine-seed')])
    expect(await verdictOn(a, file)).toContain('read-secret');
  expect(await verdictOn(b, b.sandbox.paths.settings)).not.toContain('read-secret');
  expect(readdirSync(b.sandbox.paths.state)).not.toContain('machine-seed');
  for (const machine of [a, b]) machine.set({ machines: { server: server.url, token } });
  await Promise.all([a.meet(), b.meet()]);
  expect(a.problem()).toBe('');
  b.set({});
  expect(await b.sees()).toEqual([]);
});

test('TLS is verified: the authority, the name, and that the server speaks it at all', async () => {
  const server = await useServer();
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(server.sandbox.root, name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext'.split(' ');
  execFileSync('openssl', [...request, 'subjectAltName=DNS:localhost', '-out', cert, '-keyout', key], {
    stdio: 'pipe',
  });
  const good = { server: `tls://localhost:${server.port}`, caFile: cert, user: 'ada', password: 'fig-orchard-3' };
  await server.start();
  const a = await useMachine(good);
  await expect.poll(a.problem).toContain("does not support 'tls'");
  await server.stop();
  await server.start('--tls', '--tlscert', cert, '--tlskey', key, '--user', good.user, '--pass', good.password);
  const failures = [
    [{ caFile: undefined }, /self.signed certificate/],
    [{ server: `tls://127.0.0.1:${server.port}` }, /does not match certificate/],
    [{ caFile: 'missing.pem' }, /ENOENT/],
  ];
  for (const [change, cause] of failures) {
    a.set({ machines: { ...good, ...change } });
    await a.sees();
    await expect.poll(a.problem).toMatch(cause);
  }
  a.set({});
  const b = await useMachine(good);
  await a.agent.calls('send', { to: await a.meet(), text: 'over TLS' });
  expect((await b.mail()).text).toContain('over TLS');
});

test('a connection to a port that never greets is closed when its time is up', async () => {
  const silent = createServer();
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void silent.close());
  const options = connectionOptions({ server: `nats://127.0.0.1:${silent.address().port}` }, '.');
  const accepted = once(silent, 'connection');
  await expect(Broker.connect({ ...options, timeout: 200 }, undefined)).rejects.toThrow(/timeout/i);
  const [socket] = await accepted;
  onTestFinished(() => void socket.destroy());
  await expect.poll(() => socket.closed).toBe(true);
});

test('a creds file signs in', async () => {
  const server = await useServer();
  const [operator, system, account, user] = ['Operator', 'Account', 'Account', 'User'].map((kind) =>
    nkeys[`create${kind}`](),
  );
  const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const jwtOf = (subject, issuer, nats) => {
    const claims = { sub: subject.getPublicKey(), iss: issuer.getPublicKey(), nats: { ...nats, version: 2 } };
    const signed = `${encoded({ typ: 'JWT', alg: 'ed25519-nkey' })}.${encoded(claims)}`;
    return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString('base64url')}`;
  };
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const limits = { ...unlimited, conn: -1, imports: -1, exports: -1, disk_storage: -1, streams: -1, consumer: -1 };
  const config = `operator: ${jwtOf(operator, operator, { type: 'operator' })}
    system_account: ${system.getPublicKey()}
    resolver: MEMORY
    resolver_preload: {
      ${system.getPublicKey()}: ${jwtOf(system, operator, { type: 'account' })}
      ${account.getPublicKey()}: ${jwtOf(account, operator, { type: 'account', limits })}
    }`;
  await server.start('-c', server.sandbox.write('nats.conf', config));
  const block = (title, text) => `-----BEGIN ${title}-----\n${text}\n------END ${title}------\n`;
  const creds =
    block('NATS USER JWT', jwtOf(user, account, { type: 'user', ...unlimited })) +
    block('USER NKEY SEED', Buffer.from(user.getSeed()));
  const [a, b] = await Promise.all([1, 2].map(() => useMachine({ server: server.url, credsFile: '~/me.creds' })));
  for (const { sandbox } of [a, b]) sandbox.write('me.creds', creds);
  await a.agent.calls('send', { to: await a.meet(), text: 'signed in' });
  expect((await b.mail()).text).toContain('signed in');
});

// These only read an address, and so contact nothing.
test.each(['nats://host.invalid', 'nats://192.0.2.1', 'nats://127.0.0.1.host.invalid', 'nats://[2001:db8::1]'])(
  '%s is refused for want of TLS',
  (server) => expect(() => connectionOptions({ server }, '.')).toThrow('needs TLS'),
);

test.each(['tls://ada:fig@host.invalid', 'ws://ada:fig@host.invalid', 'ada:fig@host.invalid'])(
  'the refusal of %s does not quote it',
  (server) => expect(() => connectionOptions({ server }, '.')).toThrow(/^"machines.server" must (?!.*fig)/),
);

test('addresses that a server advertises are ignored', () => {
  const options = connectionOptions({ server: 'tls://host.invalid' }, '.');
  expect(options).toMatchObject({ ignoreClusterUpdates: true, reconnect: false, tls: { rejectUnauthorized: true } });
});

test('no entry point loads the client until it is used', () => {
  const read = (name) => readFileSync(join(runtimeFolder, name), 'utf8');
  const loaded = new Set(['hub.mjs', 'hook.mjs', 'cli.mjs', 'mcp.mjs']);
  for (const name of loaded)
    for (const [, chunk] of read(name).matchAll(/(?:from|import)"\.\/([^"]+)"/g)) loaded.add(chunk);
  const clients = readdirSync(runtimeFolder).filter((name) => read(name).includes('$JS.API'));
  expect(clients).toHaveLength(1);
  expect(loaded.size).toBeGreaterThan(3);
  expect(loaded).not.toContain(clients[0]);
});
