import type { Finding } from '../core/findings';

const MOST_EXPLAINED = 3;

/** What the model reads, and in a harness's own dialog the user. */
export const verdictText = {
  asked: (findings: readonly Finding[]): string =>
    `Harness Hub's guard asks about this. ${explained(findings)} If the user cannot be asked here, ${wayThrough(findings)}`,
  deniedByRule: (findings: readonly Finding[]): string =>
    `Harness Hub's guard denied this. ${explained(findings)} ${NO_DETOUR} If the user wants it, ${wayThrough(findings)}`,
  deniedByUser: (findings: readonly Finding[]): string =>
    `The user denied this in Harness Hub. ${explained(findings)} ${NO_DETOUR}`,
  unanswered: (findings: readonly Finding[], wasAsked: boolean): string =>
    `Harness Hub's guard denied this, because it needs the user's approval and ${
      wasAsked ? 'no answer came' : 'there is no editor to ask in'
    }. ${explained(findings)} ${NO_DETOUR} If the user wants it, ${wayThrough(findings)}`,
};

const NO_DETOUR = 'Do not look for another way to do the same.';

export function rulesOf(findings: readonly Finding[]): string[] {
  return [...new Set(findings.map(({ rule }) => rule))];
}

function explained(findings: readonly Finding[]): string {
  const sentences = findings.map(({ rule, reason, saferWay }) => `Rule ${rule}: ${reason} ${saferWay}`.trim());
  return [...new Set(sentences)].slice(0, MOST_EXPLAINED).join(' ');
}

function wayThrough(findings: readonly Finding[]): string {
  const command = `harness-hub guard allow ${rulesOf(findings).join(' ')}`;
  return `they can run \`${command}\` in a terminal of their own in this project, to let it pass once, or add \`--for 30m\`.`;
}
