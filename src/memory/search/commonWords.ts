import { termsOf } from './terms';

/** Words that two unrelated tasks share all the time. A young memory cannot yet tell so from its own records. */
export const COMMON_TERMS: ReadonlySet<string> = new Set(
  termsOf(`add ahead already always another answer anything app back bad best better big bit bug build call case change
  check clean code come command config continue correct create current data day default different directory done easy
  else end error even every example explain fail feature file find fine first fix folder function get give go good great
  happen help hey hi idea implement improve issue keep know last later let like line list little long look lot make
  many maybe mean method much must name need never new next number ok okay old one open part people please possible
  problem proceed project put question quick read ready really remember remind remove return right run say script see
  seem set short show side simple small something sound start still stop stuff support sure take tell test thank thing
  think three time today try turn two type update use user value want way well whether without work write wrong yeah
  yep yes yet`),
);
