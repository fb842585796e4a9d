// Arrows go from card to card. Space picks one up; then arrows carry it, Space drops it and Escape puts it back.
/** @import { Task } from '../core/types.js' */
import { columnOf, columns } from '../tasks/states.js';
import { announce } from '../ui/notices.js';
import { tasksIn } from './columns.js';
import { aim, drop, dropLabel, move, pickUp, putBack } from './move.js';

/** @type {Record<string, [across: number, down: number] | undefined>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} link @param {number} across @param {number} down */
function moveFocus(link, across, down) {
  const lists = [...document.querySelectorAll('.column')]
    .map((column) => /** @type {HTMLElement[]} */ ([...column.querySelectorAll('.card-name')]))
    .filter((links) => links.length > 0);
  const at = lists.findIndex((links) => links.includes(link));
  const links = lists[at + across];
  links?.[Math.min(lists[at].indexOf(link) + down, links.length - 1)]?.focus();
}

/** @param {Task} task @param {number} step */
function carryAcross(task, step) {
  const home = columnOf(task.state);
  const open = columns.filter((column) => column === home || dropLabel(task, column.id));
  const next = open[open.findIndex(({ id }) => id === move?.column) + step];
  if (!next) return announce(`${task.taskId} can go no further that way.`);
  aim(next.id);
  announce(next === home ? `${next.name}, where it was.` : `${next.name}: ${dropLabel(task, next.id)}.`);
}

/** @param {Task} task @param {number} step */
function carryDown(task, step) {
  if (move?.column !== 'queued') return announce('Only the queue has an order.');
  const queued = tasksIn(columnOf('QUEUED')).map(({ taskId }) => taskId);
  const others = queued.filter((taskId) => taskId !== task.taskId);
  const own = queued.indexOf(task.taskId);
  const { before, after } = move.place;
  const resting = own < 0 || after ? others.length : own;
  const to = Math.max(0, Math.min(others.length, (before ? others.indexOf(before) : resting) + step));
  const place = to < others.length ? { before: others[to] } : { after: others.at(-1) };
  aim('queued', to === own ? {} : place);
  announce(`Position ${to + 1} of ${others.length + 1}.`);
}

/** @param {KeyboardEvent} event @param {Task} task */
export function onCardKey(event, task) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const arrow = arrows[event.key];
  if (move?.taskId !== task.taskId) {
    if (arrow) moveFocus(/** @type {HTMLElement} */ (event.currentTarget), ...arrow);
    else if (event.key === ' ') {
      pickUp(task);
      announce(`Picked up ${task.taskId}. Arrows carry it, Space drops it and Escape puts it back.`);
    } else return;
  } else if (arrow) {
    if (arrow[0]) carryAcross(task, arrow[0]);
    else carryDown(task, arrow[1]);
    queueMicrotask(() =>
      (document.querySelector('.card[data-drop]') ?? document.querySelector('.column.aimed'))?.scrollIntoView({
        block: 'nearest',
        inline: 'nearest',
      }),
    );
  } else if (event.key === ' ' || event.key === 'Enter') drop();
  else if (event.key === 'Escape') putBack();
  else return;
  event.preventDefault();
}

/** A render may take focus for a moment, to move a card; only a lasting loss ends the move. @param {Task} task */
export function onCardBlur({ taskId }) {
  setTimeout(() => {
    const isCarried = document.querySelector('.ghost') || document.activeElement?.getAttribute('data-focus') === taskId;
    if (move?.taskId === taskId && !isCarried) putBack();
  });
}
