import { expect, test } from 'vitest';
import { projectOf } from '../../src/core/project';
import { normalizedAddress, remoteAddressOf } from '../../src/core/remoteAddress';
import { useSandbox } from '../support/useSandbox';

test.each([
  'git@example.com:Acme/shop.git',
  'example.com:/acme/shop',
  'ssh://git@example.com:2222/acme/shop.git',
  'https://me:p@ss@Example.com/acme/shop.git/',
  'https://example.com/acme/shop?token=abc',
])('%s is example.com/acme/shop', (url) => expect(normalizedAddress(url)).toBe('example.com/acme/shop'));

test.each(['/srv/shop.git', '../shop', 'C:\\src\\shop', 'file:///srv/shop.git', ''])('"%s" has no address', (url) =>
  expect(normalizedAddress(url)).toBeUndefined(),
);

test("a project's address is that of origin, else of its first remote", () => {
  const sandbox = useSandbox();
  const address = () => remoteAddressOf(projectOf(sandbox.project).key);
  expect(address()).toBeUndefined();
  sandbox.git(['init']);
  expect(address()).toBeUndefined();
  sandbox.git(['remote', 'add', 'fork', 'git@example.com:me/shop.git']);
  expect(address()).toBe('example.com/me/shop');
  sandbox.git(['remote', 'add', 'origin', 'https://me:a#b@example.com/acme/shop']);
  expect(address()).toBe('example.com/acme/shop');
});
