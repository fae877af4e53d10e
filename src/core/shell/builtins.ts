import type { Scope } from './scope';
import { SOMETHING, UNKNOWN, type Value } from './value';

/** Gives the absolute form of a path. */
export type Locate = (path: string, cwd: string) => string;

/** Does to a scope what a command would, if it is one of those that change the shell itself. */
export function applyBuiltin(words: readonly Value[], input: Value | undefined, scope: Scope, locate: Locate): void {
  const [name, ...args] = words;
  switch (name?.text) {
    case 'builtin':
    case 'command':
      if (args[0]?.text === 'cd') applyBuiltin(args, input, scope, locate);
      break;
    case 'pushd':
      scope.folders.push(scope.cwd);
      enter(args, scope, locate);
      break;
    case 'cd':
      enter(args, scope, locate);
      break;
    case 'popd':
      scope.cwd = scope.folders.pop() ?? locate(UNKNOWN, scope.cwd);
      break;
    case 'set':
      if (args[0]?.text === '--') scope.set('@', args.slice(1));
      break;
    case 'shift':
      scope.set('@', scope.get('@')?.slice(Number(args[0]?.text ?? 1)) ?? [SOMETHING]);
      break;
    case 'unset':
      for (const { text } of args) scope.set(text, []);
      break;
    case 'read':
    case 'mapfile':
      for (const { text } of args) if (/^\w+$/.test(text)) scope.set(text, [input ?? SOMETHING]);
      break;
  }
}

function enter(args: readonly Value[], scope: Scope, locate: Locate): void {
  const named = args.find(({ text }) => !/^-[-LPe]/.test(text))?.text;
  const folder = named === undefined || named === '-' ? scope.get(named ? 'OLDPWD' : 'HOME')?.[0]?.text : named;
  scope.set('OLDPWD', [{ text: scope.cwd }]);
  scope.cwd = locate(folder ?? UNKNOWN, scope.cwd);
}
