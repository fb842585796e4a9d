// Dragging with a mouse, a pen or a finger. A finger must rest on the card first, so that a swipe still scrolls.
/** @import { Task } from '../core/types.js' */
/** @import { Place } from './move.js' */
import { aim, drop, move, pickUp, putBack } from './move.js';

const slack = 6;
const holdTime = 300;
const scrollEdge = 48;

/** @param {Element} column @param {number} y @returns {Place} */
function placeIn(column, y) {
  const cards = [...column.querySelectorAll('.card')];
  const others = cards.filter((card) => card.getAttribute('data-task') !== move?.taskId);
  const next = others.find((card) => {
    const { top, height } = card.getBoundingClientRect();
    return y < top + height / 2;
  });
  const own = cards.findIndex((card) => !others.includes(card));
  if (own >= 0 && cards[own + 1] === next) return {};
  const neighbour = (next ?? others.at(-1))?.getAttribute('data-task');
  return neighbour ? { [next ? 'before' : 'after']: neighbour } : {};
}

/** @param {number} at @param {number} start @param {number} end */
function edgePush(at, start, end) {
  return (Math.max(0, at - end + scrollEdge) - Math.max(0, start + scrollEdge - at)) / 4;
}

/** @param {number} x @param {number} y */
function aimAt(x, y) {
  const target = document.elementFromPoint(x, y)?.closest('[data-column]');
  const column = target?.getAttribute('data-column') ?? '';
  aim(column, target && column === 'queued' ? placeIn(target, y) : {});
  const list = target?.querySelector('.cards');
  const columns = target?.closest('.columns');
  if (!list || !columns) return;
  const { top, bottom } = list.getBoundingClientRect();
  const { left, right } = columns.getBoundingClientRect();
  list.scrollBy(0, edgePush(y, top - scrollEdge / 2, bottom));
  columns.scrollBy(edgePush(x, left, right), 0);
}

/** @param {HTMLElement} card */
function createGhost(card) {
  const ghost = /** @type {HTMLElement} */ (card.cloneNode(true));
  const { left, top, width } = card.getBoundingClientRect();
  ghost.className = 'card ghost';
  ghost.inert = true;
  ghost.removeAttribute('data-task');
  Object.assign(ghost.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
  return document.body.appendChild(ghost);
}

/** The release that ends a drag must not also open the card. */
function swallowClick() {
  const swallow = (/** @type {Event} */ event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', swallow, { capture: true });
  setTimeout(() => removeEventListener('click', swallow, { capture: true }));
}

/** @param {PointerEvent} press @param {Task} task */
export function watchForDrag(press, task) {
  if (press.button !== 0 || !press.isPrimary || /** @type {Element} */ (press.target).closest('button')) return;
  const card = /** @type {HTMLElement} */ (press.currentTarget);
  const byFinger = press.pointerType === 'touch';
  const gesture = new AbortController();
  const listening = { signal: gesture.signal, capture: true };
  let pointer = press;
  /** @type {HTMLElement | undefined} */
  let ghost;

  // Every frame and not every move, since the columns scroll and change under a resting pointer.
  function follow() {
    if (!ghost || gesture.signal.aborted) return;
    ghost.style.translate = `${pointer.clientX - press.clientX}px ${pointer.clientY - press.clientY}px`;
    aimAt(pointer.clientX, pointer.clientY);
    requestAnimationFrame(follow);
  }

  function begin() {
    if (!card.isConnected) return finish(putBack);
    ghost = createGhost(card);
    pickUp(task);
    follow();
  }

  /** @param {() => unknown} conclude */
  function finish(conclude) {
    clearTimeout(hold);
    gesture.abort();
    if (!ghost) return;
    ghost.remove();
    swallowClick();
    conclude();
  }

  const hold = byFinger ? setTimeout(begin, holdTime) : undefined;
  addEventListener(
    'pointermove',
    (event) => {
      if (event.pointerId !== press.pointerId) return;
      pointer = event;
      if (ghost || Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < slack) return;
      if (byFinger) finish(putBack);
      else begin();
    },
    listening,
  );
  addEventListener(
    'pointerup',
    (event) => {
      if (ghost) aimAt(event.clientX, event.clientY);
      finish(drop);
    },
    listening,
  );
  addEventListener('pointercancel', () => finish(putBack), listening);
  addEventListener('contextmenu', (event) => (byFinger ? event.preventDefault() : finish(putBack)), listening);
  addEventListener(
    'keydown',
    (event) => {
      if (event.key !== 'Escape') return;
      event.preventDefault();
      finish(putBack);
    },
    listening,
  );
}

/** Keeps the browser from scrolling while a finger carries a card. @param {TouchEvent} event */
export function holdStill(event) {
  if (move && event.cancelable) event.preventDefault();
}
