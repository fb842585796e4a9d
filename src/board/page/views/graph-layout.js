// Places tasks in layers, each to the right of all that it depends on.
/** @import { Task } from '../core/types.js' */

/** @typedef {{task?: Task, layer: number, row: number, parents: Spot[]}} Spot One without a task keeps a lane free for a long edge. */
/** @typedef {{from: Task, to: Task, path: Spot[]}} Edge */
/** @typedef {{spots: Spot[], edges: Edge[], layers: number, rows: number}} Layout */

/** The groups of tasks that dependencies join, each in order of number. @param {Map<string, Task>} tasks */
export function findGroups(tasks) {
  /** @type {Map<Task, Task[]>} */
  const neighbours = new Map();
  const join = (/** @type {Task} */ from, /** @type {Task} */ to) =>
    neighbours.get(from)?.push(to) ?? neighbours.set(from, [to]);
  for (const task of tasks.values()) {
    for (const other of task.dependencies.flatMap((id) => tasks.get(id) ?? [])) {
      join(task, other);
      join(other, task);
    }
  }
  const groups = [];
  for (const start of neighbours.keys()) {
    const group = new Set([start]);
    for (const task of group) {
      for (const other of neighbours.get(task) ?? []) group.add(other);
      neighbours.delete(task);
    }
    groups.push([...group].sort((left, right) => left.number - right.number));
  }
  return groups.sort((left, right) => left[0].number - right[0].number);
}

/** Each spot goes as near the middle of its parents as the spots above it allow. @param {Spot[]} layer */
function assignRows(layer) {
  for (const spot of layer) spot.row = spot.parents.reduce((sum, { row }) => sum + row, 0) / (spot.parents.length || 1);
  let free = 0;
  for (const spot of layer.toSorted((left, right) => left.row - right.row)) {
    spot.row = Math.max(free, spot.row);
    free = spot.row + 1;
  }
}

/** @param {Task[]} group @returns {Layout} */
export function layOutGroup(group) {
  const byId = new Map(group.map((task) => [task.taskId, task]));
  /** @type {Map<Task, Spot>} */
  const placed = new Map();
  /** @type {Map<string, Spot>} */
  const lanes = new Map();
  /** @type {Edge[]} */
  const edges = [];

  /** The program refuses cycles, so this ends. @param {Task} task @returns {Spot} */
  function place(task) {
    const known = placed.get(task);
    if (known) return known;
    const parents = task.dependencies.flatMap((id) => byId.get(id) ?? []);
    /** @type {Spot} */
    const spot = {
      task,
      layer: Math.max(-1, ...parents.map((parent) => place(parent).layer)) + 1,
      row: 0,
      parents: [],
    };
    for (const parent of parents) {
      const path = [place(parent)];
      for (let layer = path[0].layer + 1; layer < spot.layer; layer++) {
        const name = `${parent.taskId} ${layer}`;
        const lane = lanes.get(name) ?? { layer, row: 0, parents: path.slice(-1) };
        lanes.set(name, lane);
        path.push(lane);
      }
      spot.parents.push(...path.slice(-1));
      edges.push({ from: parent, to: task, path: [...path, spot] });
    }
    placed.set(task, spot);
    return spot;
  }

  const spots = [...group.map(place), ...lanes.values()];
  /** @type {Spot[][]} */
  const layers = [];
  for (const spot of spots) (layers[spot.layer] ??= []).push(spot);
  layers.forEach(assignRows);
  return { spots, edges, layers: layers.length, rows: spots.reduce((most, { row }) => Math.max(most, row + 1), 0) };
}
