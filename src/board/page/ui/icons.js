import { h } from '../core/dom.js';

const ring = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z';
const frame = 'M3.5 2.5h9a1.5 1.5 0 0 1 1.5 1.5v8a1.5 1.5 0 0 1-1.5 1.5h-9A1.5 1.5 0 0 1 2 12V4a1.5 1.5 0 0 1 1.5-1.5z';

// Strokes on a 16 by 16 grid.
const paths = {
  planning:
    'M6.5 2.2a6 6 0 0 1 3 0M12.2 3.8a6 6 0 0 1 1.6 2.7M13.8 9.5a6 6 0 0 1-1.6 2.7M9.5 13.8a6 6 0 0 1-3 0M3.8 12.2a6 6 0 0 1-1.6-2.7M2.2 6.5a6 6 0 0 1 1.6-2.7',
  queued: ring,
  running: `${ring}M7 6v4l3-2z`,
  blocked: `${ring}M5.5 8h5`,
  review: `${ring}M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z`,
  done: `${ring}M5.5 8.2l1.8 1.8 3.2-3.7`,
  canceled: `${ring}M6 6l4 4M10 6l-4 4`,
  paused: `${ring}M6.6 6v4M9.4 6v4`,
  question: `${ring}M6.4 6.5a1.6 1.6 0 1 1 2.4 1.4c-.5.3-.8.5-.8 1M8 11v.01`,
  clock: `${ring}M8 5v3l2 1.5`,
  board: `${frame}M5.2 5.5v5M8 5.5v3M10.8 5.5v1`,
  inbox:
    'M2 9l1.8-5.3a1 1 0 0 1 1-.7h6.4a1 1 0 0 1 1 .7L14 9v3a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1zM2 9h3.5l1 1.5h3l1-1.5H14',
  graph: 'M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8M10.5 4H8v8h2.5',
  document: 'M4.5 2H9l3.5 3.5V13a1 1 0 0 1-1 1h-7a1 1 0 0 1-1-1V3a1 1 0 0 1 1-1zM9 2v3.5h3.5M6 8.5h4M6 11h4',
  figures: 'M2 13.5h12M4 11V8M8 11V3M12 11V6',
  plus: 'M8 3v10M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  check: 'M3.5 8.5l3 3 6-7',
  more: 'M3.5 7.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1zM8 7.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1zM12.5 7.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1z',
  down: 'M4.5 6.5L8 10l3.5-3.5',
  right: 'M6.5 4.5L10 8l-3.5 3.5',
  up: 'M8 13V3M4 7l4-4 4 4',
  lower: 'M8 3v10M4 9l4 4 4-4',
  first: 'M3 2.5h10M8 14V6M4.5 9.5L8 6l3.5 3.5',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3',
  warning: 'M8 2.3l6.2 10.9H1.8zM8 6.7v2.6M8 11.2v.01',
  shield: 'M8 2l5 1.8V8c0 3-2.2 5-5 6-2.8-1-5-3-5-6V3.8z',
  agent: 'M8 2l1.6 4.4L14 8l-4.4 1.6L8 14l-1.6-4.4L2 8l4.4-1.6z',
  commit: 'M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM1.5 8h4M10.5 8h4',
  sync: 'M13 7a5 5 0 0 0-9.3-1.5M3.5 2.5v3h3M3 9a5 5 0 0 0 9.3 1.5M12.5 13.5v-3h-3',
  terminal: `${frame}M5 6l2 2-2 2M8.5 10H11`,
  dockRight: `${frame}M9.5 2.5v11`,
  dockBelow: `${frame}M2 9h12`,
  maximize: 'M9.5 2.5h4v4M13.5 2.5L9.5 6.5M6.5 13.5h-4v-4M2.5 13.5l4-4',
  restore: 'M13.5 6.5h-4v-4M9.5 6.5l4-4M2.5 9.5h4v4M6.5 9.5l-4 4',
  settings:
    'M2.5 5h6M11.5 5h2M10 3.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3zM2.5 11h2M7.5 11h6M6 9.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z',
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name @param {string} [tone] */
export function icon(name, tone) {
  return h('svg.icon', { viewBox: '0 0 16 16', 'aria-hidden': true, 'data-tone': tone }, h('path', { d: paths[name] }));
}

export const spinner = () => h('span.spinner', { 'aria-hidden': true });
