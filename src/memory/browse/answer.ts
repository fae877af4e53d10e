import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Pipeline, ShellScript, SimpleCommand } from '../../core/shell/script';
import { recallBlock } from '../../core/text/recallBlock';
import { clip, oneLine, printable } from '../../core/text/text';
import { CommandFailed, Unmodelled } from './failures';
import { type MemoryFolder, SHOWN_FOLDER } from './folder';
import { isGrep } from './grep';
import { PROGRAMS } from './programs';
import type { Tree } from './tree';

/** The answer stays under the 10,000 characters at which Claude Code cuts a hook's text. */
const LIMITS = { characters: 8000, line: 2000, commands: 20, operands: 50, reason: 200 };

/** What a script would print if memory were files. Nothing is run. */
export async function answerOf(script: ShellScript, folder: MemoryFolder, tree: Tree): Promise<string> {
  try {
    if (script.unmodelled) throw new Unmodelled(script.unmodelled);
    const lines = await outputOf(script.pipelines, folder, tree);
    return [recallBlock(bounded(lines, tree)), ...tree.remarks].join('\n');
  } catch (error) {
    if (!(error instanceof Unmodelled)) throw error;
    return (
      `Nothing was run. ${SHOWN_FOLDER} is a view of the project's memory, and this command cannot be modelled on it: ` +
      `${clip(oneLine(error.message), LIMITS.reason)}. Use ls, cat, head, tail, grep or find on that folder alone, or memory_search.`
    );
  }
}

async function outputOf(pipelines: readonly Pipeline[], folder: MemoryFolder, tree: Tree): Promise<string[]> {
  if (pipelines.flatMap(({ commands }) => commands).length > LIMITS.commands)
    throw new Unmodelled('it has too many parts');
  const outputs: (readonly string[])[] = [];
  let succeeded = true;
  for (const { after, commands } of pipelines) {
    if (after === (succeeded ? '||' : '&&')) continue;
    let lines: readonly string[] | undefined;
    for (const command of commands) {
      await nextTurn();
      try {
        lines = await run(command, lines, folder, tree);
        succeeded = lines.length > 0 || !isGrep(basename(command.program));
      } catch (error) {
        if (!(error instanceof CommandFailed)) throw error;
        outputs.push([error.message]);
        [lines, succeeded] = [[], false];
      }
    }
    outputs.push(lines ?? []);
  }
  return outputs.flat();
}

function run(
  command: SimpleCommand,
  input: readonly string[] | undefined,
  folder: MemoryFolder,
  tree: Tree,
): Promise<readonly string[]> {
  const { args, redirects, cwd } = command;
  const program = basename(command.program);
  const standIn = PROGRAMS.get(program);
  if (!standIn) throw new Unmodelled(`it runs ${program}`);
  if (redirects.some(({ path }) => path !== '/dev/null')) throw new Unmodelled('it has a redirect');
  if (args.length > LIMITS.operands && program !== 'echo') throw new Unmodelled('it has too many arguments');
  const pathsOf = async (operands: readonly string[]): Promise<string[]> => {
    const paths: string[][] = [];
    for (const operand of operands.length > 0 ? operands : ['.']) {
      const path = folder.locate(operand, cwd);
      if (path === undefined) throw new Unmodelled('it also reads outside that folder');
      paths.push(await tree.expand(path));
    }
    return paths.flat();
  };
  return standIn({ program, args, input, tree, pathsOf });
}

function bounded(lines: readonly string[], tree: Tree): string[] {
  const kept: string[] = [];
  let room = LIMITS.characters;
  for (const whole of lines) {
    const line = printable(clip(whole, LIMITS.line));
    room -= line.length + 1;
    if (room < 0) {
      tree.remarks.add(
        `Cut after line ${kept.length} of ${lines.length}. For more, skip those, as with: | tail -n +${kept.length + 1}`,
      );
      break;
    }
    kept.push(line);
  }
  return lines.length > 0 ? kept : ['(nothing found)'];
}
