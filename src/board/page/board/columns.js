// Which tasks each column shows.
/** @import { Task } from '../core/types.js' */
/** @import { Column } from '../tasks/states.js' */
import { state, update } from '../core/state.js';
import { readTasks, columns } from '../tasks/states.js';
import { draft } from '../ui/fields.js';

// A column draws this many cards at first, and as many again whenever it is scrolled near its end.
const batch = 30;
const mostUrgentFirst = ['review', 'running', 'blocked', 'queued', 'planning', 'done'];

/** @type {Map<string, number>} */
const limits = new Map();
/** @type {Map<string, string>} */
const shownByProject = new Map();

export const filterText = () => draft('filter').trim().toLowerCase();

/** @param {Column} column @returns {Task[]} */
export function tasksIn(column) {
  const words = filterText().split(/\s+/).filter(Boolean);
  const matches = (/** @type {Task} */ task) =>
    words.every((word) =>
      `${task.taskId} t${task.number} ${task.semanticName} ${task.agent ?? ''}`.toLowerCase().includes(word),
    );
  return [...readTasks().values()].filter((task) => column.states.includes(task.state) && matches(task));
}

/** @param {Column} column */
export const limitOf = (column) => limits.get(column.id) ?? batch;

/** @param {Column} column */
export function showMore(column) {
  limits.set(column.id, limitOf(column) + batch);
  update();
}

/** A phone has room for one column. @param {string} id */
export function showColumn(id) {
  shownByProject.set(state.project, id);
  update();
}

/** Chosen once, so that the column does not change under the user as tasks move. */
export function shownColumn() {
  if (!shownByProject.has(state.project)) {
    const occupied = columns.filter((column) => tasksIn(column).length > 0).map(({ id }) => String(id));
    shownByProject.set(state.project, mostUrgentFirst.find((id) => occupied.includes(id)) ?? columns[0].id);
  }
  return shownByProject.get(state.project);
}
