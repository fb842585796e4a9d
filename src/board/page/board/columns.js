// Which tasks each column shows.
/** @import { Task } from '../core/types.js' */
/** @import { Stage } from '../tasks/stages.js' */
import { state, update } from '../core/state.js';
import { readTasks, stages } from '../tasks/stages.js';
import { draft } from '../ui/fields.js';

// A column draws this many cards at first, and as many again whenever it is scrolled near its end.
const batch = 30;
const mostUrgentFirst = ['review', 'running', 'blocked', 'queued', 'planning', 'done'];

/** @type {Map<string, number>} */
const limits = new Map();
/** @type {Map<string, string>} */
const shownByProject = new Map();

export const filterText = () => draft('filter').trim().toLowerCase();

/** @param {Stage} stage @returns {Task[]} */
export function tasksIn(stage) {
  const words = filterText().split(/\s+/).filter(Boolean);
  const matches = (/** @type {Task} */ task) =>
    words.every((word) =>
      `${task.taskId} t${task.number} ${task.semanticName} ${task.agent ?? ''}`.toLowerCase().includes(word),
    );
  return [...readTasks().values()].filter((task) => stage.states.includes(task.state) && matches(task));
}

/** @param {Stage} stage */
export const limitOf = (stage) => limits.get(stage.id) ?? batch;

/** @param {Stage} stage */
export function showMore(stage) {
  limits.set(stage.id, limitOf(stage) + batch);
  update();
}

/** A phone has room for one column. @param {string} id */
export function showStage(id) {
  shownByProject.set(state.project, id);
  update();
}

/** Chosen once, so that the column does not change under the user as tasks move. */
export function shownStage() {
  if (!shownByProject.has(state.project)) {
    const occupied = stages.filter((stage) => tasksIn(stage).length > 0).map(({ id }) => String(id));
    shownByProject.set(state.project, mostUrgentFirst.find((id) => occupied.includes(id)) ?? stages[0].id);
  }
  return shownByProject.get(state.project);
}
