const WORDS =
  `ant bat bear bee bison boar carp cat clam cod colt crab crane crow deer dingo dodo dove duck eagle eel egret
elk emu falcon ferret finch fox frog gecko goat goose gull hare hawk heron hippo horse ibis jay kiwi koala lark lemur lion
llama lynx mink mole moose moth mouse mule newt orca otter owl panda pike pony puffin puma quail raven robin seal shark
sheep shrew sloth snail squid stork swan tapir tiger toad trout tuna turtle viper wasp whale wolf wombat wren yak zebra`.split(
    /\s+/,
  );

/** Such as `codex-otter`. A session gets the same word each time, unless another has it. */
export function nameFor(harness: string, seed: string, taken: ReadonlySet<string>, chosenWord?: string): string {
  const words = chosenWord ? [chosenWord] : WORDS;
  const first = Number.parseInt(seed.slice(-8), 36);
  for (let step = 0; ; step++) {
    const round = Math.floor(step / words.length);
    const name = `${prefixOf(harness)}-${words[(first + step) % words.length]}${round > 0 ? round + 1 : ''}`;
    if (!taken.has(name)) return name;
  }
}

/** An MCP server can be started with any text for its harness. */
function prefixOf(harness: string): string {
  return /[a-z\d]{1,12}/.exec(harness.toLowerCase())?.[0] ?? 'agent';
}
