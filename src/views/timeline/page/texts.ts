import { plural } from '../../../core/text/text';
import type { Chart, Spot } from '../layout/chart';
import { element } from './host';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });
const TIP_OFFSET = 14;

export function showNotice(text: string): void {
  element('notice').hidden = !text;
  write(element('notice'), text);
}

export function showContents({ rows }: Chart, marks: number, allProjects: boolean): void {
  const where = allProjects ? 'on this machine' : "in this window's projects";
  const empty = `Nothing has happened ${where} yet. Each session of a connected assistant gets a lane here as it works.`;
  showNotice(marks === 0 ? empty : '');
  for (const id of ['stage', 'footer']) element(id).hidden = marks === 0;
  const events = `${marks.toLocaleString('en')} ${marks === 1 ? 'event' : 'events'}`;
  write(element('count'), marks === 0 ? '' : `${events} in ${plural(rows.length, 'lane')}`);
  const list = element('lanes');
  while (list.children.length > rows.length) list.lastElementChild?.remove();
  for (const [at, { lane }] of rows.entries()) {
    const item = list.children[at] ?? list.appendChild(laneItem());
    write(item.firstElementChild, lane.name);
    write(item.lastElementChild, lane.detail);
  }
}

export function showSelected(chart: Chart, spot: Spot | undefined): void {
  write(element('heading'), spot ? headingOf(chart, spot) : '');
  write(element('text'), spot?.mark.text ?? 'No event is selected.');
  element('openRecord').hidden = !spot;
  element('openFile').hidden = !spot?.mark.hasFile;
}

export function showTip(chart: Chart, spot: Spot | undefined, { clientX, clientY }: MouseEvent): void {
  const tip = element('tip');
  tip.hidden = !spot;
  element('plot').classList.toggle('pointing', Boolean(spot));
  if (!spot) return;
  write(tip, `${headingOf(chart, spot)}\n${spot.mark.text}`.trim());
  tip.style.left = `${Math.max(Math.min(clientX + TIP_OFFSET, innerWidth - tip.offsetWidth - TIP_OFFSET), 0)}px`;
  const below = clientY + TIP_OFFSET;
  tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : clientY - TIP_OFFSET - tip.offsetHeight}px`;
}

function headingOf({ rows }: Chart, { mark, row, otherRow, isArrival }: Spot): string {
  const other = otherRow === undefined ? '' : ` ${isArrival ? 'from' : 'to'} ${rows[otherRow]?.lane.name}`;
  return `${rows[row]?.lane.name} · ${mark.label}${other} · ${WHEN.format(mark.time)}`;
}

function laneItem(): HTMLElement {
  const item = document.createElement('li');
  item.append(document.createElement('strong'), document.createElement('span'));
  return item;
}

/** Writing the same text again would make a screen reader repeat it. */
function write(target: Element | null, text: string): void {
  if (target && target.textContent !== text) target.textContent = text;
}
