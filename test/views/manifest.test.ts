import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { HARNESSES } from '../../src/connectors/registry';
import { repository } from '../support/sandbox';

const read = (file) => parse(readFileSync(join(repository, file), 'utf8'));

test("each button on a row is also in the row's context menu, for those with no pointer", () => {
  const entries = read('package.json').contributes.menus['view/item/context'];
  const isInline = ({ group }) => group.startsWith('inline');
  const inMenu = entries.filter((entry) => !isInline(entry));
  const hasTwin = ({ command, when }) => inMenu.some((twin) => twin.command === command && when.startsWith(twin.when));
  expect(entries.filter(isInline).filter((button) => !hasTwin(button))).toEqual([]);
});

test("F5 clears each variable that could lead to a contributor's own harness", () => {
  const [{ env }] = read('.vscode/launch.json').configurations;
  const variables = HARNESSES.flatMap(({ wiring }) => wiring.movedBy ?? []);
  expect(variables).toContain('CODEX_HOME');
  expect(variables.filter((name) => env[name] !== '' && !env[name]?.includes('/.scratch/'))).toEqual([]);
});
