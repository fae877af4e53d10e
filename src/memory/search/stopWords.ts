/** English words that say nothing about a text's subject. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about above after again all also am an and any are aren't as at be because been before being below between both
  but by can can't could couldn't did didn't do does doesn't doing don't during each few for from further had hadn't
  has hasn't have haven't having he her here hers herself him himself his how i if in into is isn't it its itself just
  let's me more most my myself no nor not now of on once only or other our ours ourselves over own same shall she
  should shouldn't so some such than that the their theirs them themselves then there these they this those through to
  too under until us very was wasn't we were weren't what when where which while who whom why will with won't would
  wouldn't you your yours yourself yourselves`.split(/\s+/),
);
