// How task states are grouped into the board's columns, and named.
/** @import { Task, TaskState } from '../core/types.js' */
/** @import { IconName } from '../ui/icons.js' */
import { readQueue } from '../core/queries.js';

/** @typedef {{id: IconName, name: string, states: TaskState[], empty: string}} Column */

/** @type {Column[]} */
export const columns = [
  { id: 'planning', name: 'Planning', states: ['PLANNING', 'PAUSED'], empty: 'New tasks start here' },
  { id: 'queued', name: 'Queued', states: ['QUEUED'], empty: 'Nothing is waiting' },
  { id: 'running', name: 'Running', states: ['RUNNING'], empty: 'Nothing is running' },
  { id: 'blocked', name: 'Blocked', states: ['BLOCKED'], empty: 'Nothing is blocked' },
  { id: 'review', name: 'Review', states: ['REVIEW', 'APPROVED'], empty: 'Nothing to review' },
  { id: 'done', name: 'Done', states: ['DONE', 'CANCELED'], empty: 'Nothing has landed yet' },
];

/** @param {TaskState} state */
export const columnOf = (state) => columns.find((column) => column.states.includes(state)) ?? columns[0];

/** @type {Partial<Record<TaskState, {name: string, icon: IconName, tone: string}>>} */
const lesserStates = {
  PAUSED: { name: 'Paused', icon: 'paused', tone: 'planning' },
  APPROVED: { name: 'Landing', icon: 'done', tone: 'done' },
  CANCELED: { name: 'Canceled', icon: 'canceled', tone: 'planning' },
};

/** @param {TaskState} state */
export function lookOf(state) {
  const { id, name } = columnOf(state);
  return lesserStates[state] ?? { name, icon: id, tone: id };
}

/** @type {WeakMap<object, Map<string, Task>>} */
const indexes = new WeakMap();

/** The loaded tasks by ID: the queue in its order, then the rest, newest first. @returns {Map<string, Task>} */
export function readTasks() {
  const { data } = readQueue();
  if (!data) return new Map();
  let index = indexes.get(data);
  if (!index) {
    const tasks = [...data.queue, ...data.others.toReversed()];
    index = new Map(tasks.map((task) => [task.taskId, task]));
    indexes.set(data, index);
  }
  return index;
}
