// A card on its way somewhere, by pointer or by keyboard. It names tasks and not elements, so it survives live updates.
/** @import { Task } from '../core/types.js' */
import { update } from '../core/state.js';
import { applies, change, transitionsOf } from '../tasks/actions.js';
import { readTasks, columnOf } from '../tasks/states.js';
import { announce } from '../ui/notices.js';

/** @typedef {{before?: string, after?: string}} Place Among the queued tasks; empty for wherever it falls. */

/** @type {{taskId: string, column: string, place: Place} | null} */
export let move = null;

export const movingTask = () => (move ? readTasks().get(move.taskId) : undefined);

/** What a drop on a column would do, if anything. @param {Task} task @param {string} column */
export function dropLabel(task, column) {
  if (column === columnOf(task.state).id) return applies('move', task) ? 'Reorder' : undefined;
  return transitionsOf(task)
    .find((action) => action.column === column)
    ?.label.replace('…', '');
}

/** @param {Task} task */
export function pickUp(task) {
  move = { taskId: task.taskId, column: columnOf(task.state).id, place: {} };
  update();
}

/** @param {string} column @param {Place} place */
export function aim(column, place = {}) {
  if (!move || JSON.stringify([column, place]) === JSON.stringify([move.column, move.place])) return;
  move = { ...move, column, place };
  update();
}

export function putBack() {
  if (move) announce(`${move.taskId} stays where it was.`);
  move = null;
}

export async function drop() {
  const task = movingTask();
  if (!move || !task) return putBack();
  const { column, place } = move;
  const isPlaced = Boolean(place.before ?? place.after);
  const transition = transitionsOf(task).find((action) => action.column === column);
  if (!transition && !(isPlaced && applies('move', task))) return putBack();
  move = null;
  announce(`Dropped ${task.taskId}.`);
  const moved = transition ? (await transition.act())?.task : task;
  // An enqueued task may have started at once, or be in its place already.
  const isLast =
    transition && place.after && readTasks().get(place.after)?.queuedPosition === (moved?.queuedPosition ?? 0) - 1;
  if (moved && isPlaced && !isLast && applies('move', moved)) await change('move', moved, place);
}
