/** @import { Day, Telemetry } from '../core/types.js' */
import { h } from '../core/dom.js';
import { readTelemetry } from '../core/queries.js';
import { update } from '../core/state.js';
import { emptyState, page, segments, whenLoaded } from '../ui/controls.js';
import { duration } from '../ui/text.js';

/** @typedef {{name: string, tone: string, of: (day: Day) => number}} Series */

/** @type {(Series & {key: keyof Telemetry['medianSeconds']})[]} */
const phases = [
  { key: 'waiting', name: 'Waiting', tone: 'queued', of: (day) => day.waitingSeconds },
  { key: 'running', name: 'Running', tone: 'running', of: (day) => day.runningSeconds },
  { key: 'review', name: 'In review', tone: 'review', of: (day) => day.reviewSeconds },
];
/** @type {Series} */
const landed = { name: 'Landed', tone: 'done', of: (day) => day.landed };

const shortDate = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
let dayCount = 14;

/** @param {Day} day */
const dateOf = (day) => shortDate.format(new Date(`${day.date}T12:00`));

/** A round value to top the scale, whose half is round too. @param {number} greatest @param {number[]} units Ascending. */
function scaleTop(greatest, units) {
  const unit = units.findLast((each) => each <= greatest / 2) ?? 1;
  const half = Math.max(1, greatest / 2 / unit);
  const power = 10 ** Math.floor(Math.log10(half));
  return 2 * Math.ceil(half / power) * power * unit;
}

/** @param {string} title @param {Day[]} days @param {Series[]} series @param {(value: number) => string} format @param {number[]} units */
function chart(title, days, series, format, units) {
  const top = scaleTop(Math.max(...days.map((day) => series.reduce((sum, { of }) => sum + of(day), 0))), units);
  const bar = (/** @type {Day} */ day) => {
    const label = `${dateOf(day)}: ${series.map(({ name, of }) => `${name.toLowerCase()} ${format(of(day))}`).join(', ')}`;
    return h(
      'div.bar',
      { role: 'img', 'aria-label': label, title: label },
      series.map(
        ({ tone, of }) =>
          of(day) > 0 && h('span', { 'data-tone': tone, style: { height: `${(100 * of(day)) / top}%` } }),
      ),
    );
  };
  return h(
    'figure.chart',
    {},
    h(
      'figcaption',
      {},
      h('h2', {}, title),
      series.length > 1 &&
        series.map(({ name, tone }) => h('span.legend', {}, h('span.dot', { 'data-tone': tone }), name)),
    ),
    h(
      'div.scale',
      { 'aria-hidden': true },
      [format(top), format(top / 2), '0'].map((text) => h('span', {}, text)),
    ),
    h('div.bars', {}, days.map(bar)),
    h(
      'div.dates',
      { 'aria-hidden': true },
      [0, days.length >> 1, days.length - 1].map((index) => h('span', {}, dateOf(days[index]))),
    ),
  );
}

/** @param {string} name @param {string} value @param {string} note */
const tile = (name, value, note) =>
  h(
    'div.tile',
    { role: 'group', 'aria-label': name },
    h('span', {}, name),
    h('strong', {}, value),
    h('small', {}, note),
  );

/** @param {Telemetry} telemetry */
function figures({ days, landed: total, medianSeconds }) {
  if (days.every((day) => [landed, ...phases].every(({ of }) => of(day) === 0))) {
    return emptyState(
      'figures',
      'Nothing to count yet',
      'Figures appear once a task has been queued or run in this period.',
    );
  }
  return [
    h(
      'div.tiles',
      {},
      tile('Landed', total.toLocaleString(), `in ${days.length} days`),
      phases.map(({ key, name }) =>
        tile(name, medianSeconds[key] === null ? '–' : duration(medianSeconds[key]), 'median per landed task'),
      ),
    ),
    chart('Tasks landed', days, [landed], String, [1]),
    chart('Time spent', days, phases, duration, [1, 60, 3600, 86_400]),
  ];
}

/** @param {number} days */
function choosePeriod(days) {
  dayCount = days;
  update();
}

export function figuresView() {
  return page(
    'Figures',
    'Throughput, and where the time goes',
    segments(
      'Period',
      [7, 14, 30].map((days) => [days, `${days} days`]),
      dayCount,
      choosePeriod,
    ),
    whenLoaded(readTelemetry(dayCount), figures),
  );
}
