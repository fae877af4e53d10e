import type { Driver } from '../driver';
import { openCodeDriver } from './opencode';

export const kilo: Driver = {
  ...openCodeDriver('kilo'),
  package: '@kilocode/cli',
  version: '7.7.7',
  program: `@kilocode/cli-linux-${process.arch}/bin/kilo`,
};
