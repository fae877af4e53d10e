/** What a command does, without the arguments that differ from run to run: `git tag`, `npm run build`. */
export function signatureOf(words: readonly string[]): string | undefined {
  const [path = '', ...args] = withoutWrappers(words);
  const program = nameOf(path).replace(/\.(?:exe|cmd)$|(?<=^(?:python|pip))[\d.]+$/, '');
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.+:-]{0,60}$/u.test(program) || args.some((arg) => /^--(?:help|version)$/.test(arg)))
    return undefined;
  if (program === 'sed' && !args.some((arg) => /^-\w*i|^--in-place/.test(arg))) return undefined;
  const operands = args.filter((arg, at) => !arg.startsWith('-') && !TAKES_A_VALUE.test(args[at - 1] ?? ''));
  const signature = INTERPRETERS.test(program)
    ? scriptOf(program, args, operands)
    : [program, ...subcommandsOf(program, operands)].join(' ');
  if (
    !signature ||
    ONLY_LOOKS.test(signature) ||
    (LISTS_WHEN_BARE.test(signature) && operands.length === 1 && !args.includes('--tags'))
  )
    return undefined;
  return signature.replace(
    /^(npm|pnpm|yarn|bun) (?:run (?=test$)|(i)$)/,
    (_, tool, i) => `${tool} ${i ? 'install' : ''}`,
  );
}

/** Whether every project does this all day, so that nobody needs a skill for it. */
export function isRoutine(signature: string): boolean {
  return ROUTINE.test(signature);
}

const ONLY_LOOKS = new RegExp(
  `^(?:${[
    'ls|ll|dir|tree|pwd|cd|pushd|popd|cat|bat|nl|head|tail|less|more|wc|stat|file|du|df|ps|which|whereis|type|whoami|date',
    'grep|egrep|rg|ag|find|fd|awk|cut|sort|uniq|tr|jq|diff|cmp|od|xxd|tee|echo|printf|printenv|sleep|true|false|test|set|exit',
    'clear|history|man|lsof|pgrep|uname|id|realpath|readlink|basename|dirname|harness-hub|apply_patch',
    '(?:Get|Select|Test|Write|Format)-\\w+|Set-Location',
    'git (?:status|diff|log|show|blame|grep|ls-\\w+|rev-\\w+|describe|reflog|shortlog)',
    '(?!go get)\\S+ (?:\\S+ )?(?:ls|list|ps|logs|view|show|status|info|get|describe|inspect|help)',
    '(?:git|go|docker|kubectl|helm|terraform) version',
  ].join('|')})(?: |$)`,
);
const LISTS_WHEN_BARE = /^git (?:branch|tag|remote)$/;
const ROUTINE = new RegExp(
  `^(?:${[
    'git (?:add|commit|push|pull|fetch|checkout|switch|branch|stash|restore|rm|mv)',
    '(?:npm|pnpm|yarn|bun|cargo|go|make|dotnet|mvn|gradlew?|uv|pip)(?: run)?(?: (?:test|t|lint|build|check|typecheck|format|fmt|vet|clippy|install|ci|sync))?',
    '(?:pytest|jest|vitest|mocha|tsc|eslint|prettier|biome|ruff|mypy|black|mkdir|touch|rm|cp|mv|chmod|sed|kill|export|source)(?: .*)?',
  ].join('|')})$`,
);

const WRAPPER =
  /^(?:sudo|env|nice|nohup|command|exec|timeout|npx|bunx|uvx|(?:uv|poetry|pipenv) run|(?:bundle|pnpm|npm) exec|python[\d.]* -m)(?= )/;
const WRAPPER_ARGUMENT = /^(?:-|\w+=|\d+[smh]?$)/;
const INTERPRETERS = /^(?:node|tsx|python|ruby|perl|php|bash|sh|zsh|pwsh|powershell)$/;
const TAKES_A_VALUE = /^(?:-[Ccfn]|--(?:prefix|cwd|filter|workspace|file|namespace|context|profile))$/;
/** Their first operand is a file or a name, however much it looks like a subcommand. */
const HAS_NO_SUBCOMMAND =
  /\.\w+$|^(?:mkdir|touch|rm|cp|mv|ln|chmod|chown|tar|zip|unzip|sed|ssh|scp|rsync|curl|wget|psql|mysql|createdb|dropdb|kill|pkill|export|source|pytest|jest)$/;
const HAS_TWO_LEVELS = /^(?:gh|aws|az|gcloud|\S+ (?:run|compose|buildx|migrate|db|mod|rollout|workspace))$/;

function withoutWrappers(words: readonly string[]): readonly string[] {
  const wrapper = WRAPPER.exec(`${words.slice(0, 2).join(' ')} `)?.[0];
  if (!wrapper) return words;
  const rest = words.slice(wrapper.split(' ').length);
  const start = rest.findIndex((word) => !WRAPPER_ARGUMENT.test(word));
  return start < 0 ? [] : withoutWrappers(rest.slice(start));
}

function subcommandsOf(program: string, [first = '', second = '']: readonly string[]): string[] {
  const isWord = (word: string): boolean => /^[a-z][a-z\d:_-]{0,30}$/.test(word);
  if (HAS_NO_SUBCOMMAND.test(program) || !isWord(first)) return [];
  const isNested = HAS_TWO_LEVELS.test(program) || HAS_TWO_LEVELS.test(`${program} ${first}`);
  return isNested && isWord(second) ? [first, second] : [first];
}

/** Code given inline is an experiment, and never the same twice. */
function scriptOf(
  program: string,
  args: readonly string[],
  [script, verb = '']: readonly string[],
): string | undefined {
  if (!script || args.some((arg) => /^-(?:l?c|e|p|-eval|Command|)$/.test(arg))) return undefined;
  const name = nameOf(script);
  return /^(?:manage\.py|artisan)$/.test(name) ? `${name} ${verb}`.trim() : `${program} ${name}`;
}

function nameOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}
