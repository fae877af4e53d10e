import type { Spot } from '../layout/chart';
import type { ToPage } from '../protocol';
import { element } from './host';
import { showTip } from './texts';
import { Timeline } from './timeline';

const ZOOM = { step: 1.6, perWheelPixel: 1.004 };
const PAN_STEP = 0.2;
/** A pointer that moves further than so many pixels drags, and does not click. */
const DRAG_FROM = 4;

const timeline = new Timeline();
const plot = element('plot');
const canvas = element('canvas');
const allProjects = element<HTMLInputElement>('allProjects');

const buttons = {
  zoomIn: () => timeline.zoom(ZOOM.step),
  zoomOut: () => timeline.zoom(1 / ZOOM.step),
  fit: () => timeline.fit(),
  latest: () => timeline.goToLatest(),
  openRecord: () => timeline.open('openRecord'),
  openFile: () => timeline.open('openFile'),
};

const keys: Record<string, () => void> = {
  arrowleft: () => timeline.move('earlier'),
  arrowright: () => timeline.move('later'),
  arrowup: () => timeline.move('up'),
  arrowdown: () => timeline.move('down'),
  home: () => timeline.move('first'),
  end: () => timeline.move('last'),
  j: () => timeline.move('across'),
  'shift arrowleft': () => timeline.pan(-PAN_STEP),
  'shift arrowright': () => timeline.pan(PAN_STEP),
  escape: () => timeline.select(undefined),
  '+': buttons.zoomIn,
  '=': buttons.zoomIn,
  '-': buttons.zoomOut,
  '0': buttons.fit,
  l: buttons.latest,
  enter: buttons.openRecord,
  f: buttons.openFile,
};

function onKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const action = (event.shiftKey && keys[`shift ${key}`]) || keys[key];
  // Combinations are the editor's.
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

/** A plain wheel scrolls the lanes. A pinch arrives as a wheel with Ctrl. */
function onWheel(event: WheelEvent): void {
  const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
  if (event.ctrlKey || event.metaKey)
    timeline.zoom(ZOOM.perWheelPixel ** -event.deltaY, timeline.projection.positionAt(xOf(event)));
  else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
    timeline.pan(sideways / canvas.clientWidth);
  else return;
  event.preventDefault();
}

function followPointer(): void {
  let press: { x: number; isDrag: boolean } | undefined;
  plot.addEventListener('pointerdown', (event) => {
    if (event.button === 0 && xOf(event) < canvas.clientWidth) press = { x: event.clientX, isDrag: false };
  });
  plot.addEventListener('pointermove', (event) => {
    if (event.buttons === 0) press = undefined;
    if (press && (press.isDrag || Math.abs(event.clientX - press.x) > DRAG_FROM)) {
      plot.setPointerCapture(event.pointerId);
      timeline.pan((press.x - event.clientX) / canvas.clientWidth);
      press = { x: event.clientX, isDrag: true };
    }
    showTip(timeline.chart, press ? undefined : spotUnder(event), event);
  });
  plot.addEventListener('pointerup', (event) => {
    if (press && !press.isDrag) {
      timeline.select(spotUnder(event));
      timeline.open(timeline.selected?.mark.hasFile && !event.altKey ? 'openFile' : 'openRecord');
    }
    press = undefined;
  });
  plot.addEventListener('pointerleave', (event) => showTip(timeline.chart, undefined, event));
}

function xOf({ clientX }: MouseEvent): number {
  return clientX - canvas.getBoundingClientRect().left;
}

function spotUnder(event: MouseEvent): Spot | undefined {
  const y = event.clientY - plot.getBoundingClientRect().top + plot.scrollTop;
  return xOf(event) < 0 ? undefined : timeline.chart.spotAt(timeline.projection, xOf(event), y);
}

for (const [id, action] of Object.entries(buttons)) element(id).addEventListener('click', action);
plot.addEventListener('keydown', onKey);
plot.addEventListener('wheel', onWheel, { passive: false });
plot.addEventListener('scroll', () => timeline.noteScroll());
followPointer();
allProjects.checked = timeline.allProjects;
allProjects.addEventListener('change', () => timeline.load(allProjects.checked));
new ResizeObserver(() => timeline.restyle()).observe(canvas);
// The editor applies a theme by setting variables on the root.
new MutationObserver(() => timeline.restyle()).observe(document.documentElement, { attributeFilter: ['style'] });
window.addEventListener('message', (event: MessageEvent<ToPage>) => {
  if (event.origin === window.origin) timeline.take(event.data);
});
// The editor focuses the page and nothing in it, which would leave the keys dead until a Tab.
window.addEventListener('focus', () => document.activeElement === document.body && plot.focus());
timeline.load(timeline.allProjects);
