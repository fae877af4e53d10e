import { InvalidArgumentError, Option } from 'commander';

export function limitOption(byDefault: number, most = 1000): Option {
  return new Option('--limit <count>', 'the most to show').default(byDefault).argParser((text) => {
    const limit = Number(text);
    if (Number.isInteger(limit) && limit >= 1 && limit <= most) return limit;
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  });
}
