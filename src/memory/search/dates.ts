import type { ParsedResult } from 'chrono-node/en';
import { parseDates } from './dateParser';

/** From and up to, in seconds since the epoch. */
export type Period = readonly [from: number, to: number];

/** Most queries name no time, and asking the parser would cost more than searching. */
const MAY_NAME_A_TIME =
  /\b(?:today|yesterday|tonight|morning|night|ago|week|weekend|month|year|(?:mon|tues|wednes|thurs|fri|satur|sun)day|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?<=(?:in|of|last|since|early|late|\d|th|st|nd|rd) )may|may(?=,? \d)|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|20\d\d)\b/i;
const YEARS_BACK = 10;
/** A date in a pasted log is not what the user is asking about. */
const LONGEST_QUESTION = 400;

/** The periods that a query names, and the query without their words. */
export function periodsIn(query: string, now: Date): { periods: Period[]; rest: string } {
  if (query.length > LONGEST_QUESTION || !MAY_NAME_A_TIME.test(query)) return { periods: [], rest: query };
  const found = parseDates(query, now).filter(
    ({ text }) => MAY_NAME_A_TIME.test(text) && !/^(?:for|within) /i.test(text),
  );
  const rest = found.reduce((left, { text }) => left.replace(text, ' '), query);
  const year = Number(/\b(?:in|during|of|since) (20\d\d)\b/i.exec(query)?.[1]);
  const wholeYear = year ? [between(new Date(year, 0), new Date(year + 1, 0))] : [];
  return { periods: found.length > 0 ? found.flatMap((result) => periodsOf(result, now)) : wholeYear, rest };
}

/** What two filters leave. A day or a month counts whole, at either end. */
export function periodBetween(since: string | undefined, until: string | undefined, now: Date): Period {
  const latest = (periods: Period[]): Period | undefined => periods.find(([start]) => start * 1000 <= +now);
  const from = since ? boundOf(since, now, latest)[0] : 0;
  const following = (periods: Period[]): Period | undefined => periods.findLast(([, end]) => end > from);
  return [from, until ? boundOf(until, now, since ? following : latest)[1] : Infinity];
}

/** `choose` picks among the years of a date that names none, which come newest first. */
function boundOf(written: string, now: Date, choose: (periods: Period[]) => Period | undefined): Period {
  const second = (time: number): Period => [Math.floor(time / 1000), Math.floor(time / 1000) + 1];
  if (/^\d{4}-\d\d-\d\d[T ]/.test(written) && Date.parse(written)) return second(Date.parse(written));
  const [, year, month] = /^(20\d\d)(?:-(0[1-9]|1[0-2]))?$/.exec(written) ?? [];
  if (year) return between(new Date(Number(year), Number(month ?? 1) - 1), new Date(Number(year), Number(month ?? 12)));

  // 01/02/2027 is January to some and February to others. The parser takes Jan or May for a month only after "in".
  const [found] = /\d[/.]\d/.test(written) ? [] : parseDates(written.replace(/^[a-z]{3}$/i, 'in $&'), now);
  const periods = found ? periodsOf(found, now) : [];
  const period = choose(periods) ?? periods[0];
  if (!found || !period) {
    throw new Error(`"${written}" is not a time. Write it as 2027-01-31, or in words such as "last week".`);
  }
  if (!found.start.isCertain('hour')) return period;
  const day = new Date(period[0] * 1000);
  return second(found.start.date().setFullYear(day.getFullYear(), day.getMonth(), day.getDate()));
}

function periodsOf({ text, start, end }: ParsedResult, now: Date): Period[] {
  const date = start.date();
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  const days = (first: number, last: number, inYear = year): Period =>
    between(new Date(inYear, month, first), new Date(inYear, month, last + 1));
  const wholeMonth = (inYear: number): Period => between(new Date(inYear, month), new Date(inYear, month + 1));

  if (end) return [between(new Date(year, month, day), end.date())];
  if (/^past|^in the (?:last|past)/i.test(text) || /last \d/i.test(text)) return [between(date, now)];
  if (/\bweeks?\b/i.test(text)) {
    const monday = day - ((date.getDay() + 6) % 7);
    return [days(monday, monday + 6)];
  }
  if (/\bmonths?\b/i.test(text)) return [wholeMonth(year)];
  if (/\byears?\b/i.test(text)) return [between(new Date(year, 0), new Date(year + 1, 0))];
  // Memory holds only the past, so a bare weekday is the last one, and a date with no year is that of any year.
  if (start.isCertain('weekday') && !start.isCertain('day'))
    return [date > now ? days(day - 7, day - 7) : days(day, day)];
  if (!start.isCertain('month') && (start.isCertain('hour') || /^this /i.test(text))) return [days(day, day)];
  const years = start.isCertain('year')
    ? [year]
    : Array.from({ length: YEARS_BACK }, (_, back) => now.getFullYear() - back);
  return years.map((inYear) => (start.isCertain('day') ? days(day, day, inYear) : wholeMonth(inYear)));
}

function between(from: Date, to: Date): Period {
  return [from.getTime() / 1000, to.getTime() / 1000];
}

const FADE_SECONDS = { before: 2 * 86_400, after: 6 * 86_400 };

/** 1 inside a period, fading outside it, and more slowly afterwards, since work is often talked of days later. */
export function nearness(periods: readonly Period[], seconds: number): number {
  let least = Infinity;
  for (const [from, to] of periods) {
    const fades = seconds < from ? (from - seconds) / FADE_SECONDS.before : (seconds - to) / FADE_SECONDS.after;
    least = Math.min(least, fades);
  }
  return least <= 0 ? 1 : 0.7 * Math.exp(-least);
}
