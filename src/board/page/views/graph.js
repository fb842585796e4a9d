/** @import { Task } from '../core/types.js' */
/** @import { Edge, Spot } from './graph-layout.js' */
import { h } from '../core/dom.js';
import { readQueue } from '../core/queries.js';
import { addressOf } from '../core/route.js';
import { state } from '../core/state.js';
import { stateIcon } from '../tasks/marks.js';
import { lookOf, readTasks } from '../tasks/states.js';
import { emptyState, page, whenLoaded } from '../ui/controls.js';
import { findGroups, layOutGroup } from './graph-layout.js';

const node = { width: 212, height: 60 };
const pitch = { x: 268, y: 76 };
const mostTasks = 400;

/** @param {Edge} edge */
function edgeView({ from, to, path }) {
  const steps = path.map(({ layer, row }, index) => {
    const [x, y] = [layer * pitch.x, row * pitch.y + node.height / 2];
    if (index === 0) return `M${x + node.width} ${y}`;
    const bend = x - (pitch.x - node.width) / 2;
    const curve = `C${bend} ${path[index - 1].row * pitch.y + node.height / 2} ${bend} ${y} ${x - 8} ${y}`;
    return index < path.length - 1 ? `${curve}H${x + node.width}` : `${curve}h6m-4 -4l4 4l-4 4`;
  });
  const isChosen = state.task === from.taskId || state.task === to.taskId;
  return h('path.edge', {
    class: `${from.state === 'DONE' ? 'met' : ''} ${isChosen ? 'chosen' : ''}`,
    d: steps.join(''),
  });
}

/** @param {Spot} spot */
function nodeView({ task, layer, row }) {
  if (!task) return null;
  const { taskId, dependencies } = task;
  const style = {
    left: `${layer * pitch.x}px`,
    top: `${row * pitch.y}px`,
    width: `${node.width}px`,
    height: `${node.height}px`,
  };
  return h(
    'a.node',
    {
      key: taskId,
      class: state.task === taskId && 'open',
      href: addressOf({ task: taskId }),
      title: task.semanticName,
      'data-focus': taskId,
      style,
    },
    h(
      'span.node-top',
      {},
      stateIcon(task),
      h('span.task-id', {}, taskId),
      h('span.muted', {}, lookOf(task.state).name),
    ),
    h('span.clipped', {}, task.semanticName),
    dependencies.length > 0 && h('span.spoken', {}, `Depends on ${dependencies.join(', ')}`),
  );
}

/** @param {Task[]} group */
function groupView(group) {
  const { spots, edges, layers, rows } = layOutGroup(group);
  const [width, height] = [(layers - 1) * pitch.x + node.width, (rows - 1) * pitch.y + node.height];
  return h(
    'div.graph-group',
    { key: group[0].taskId, style: { width: `${width}px`, height: `${height}px` } },
    h('svg', { width, height, 'aria-hidden': true }, edges.map(edgeView)),
    spots.map(nodeView),
  );
}

export function graphView() {
  return whenLoaded(readQueue(), () => {
    const groups = findGroups(readTasks()).filter((group) =>
      group.some((task) => task.state !== 'DONE' && task.state !== 'CANCELED'),
    );
    let room = mostTasks;
    const shown = groups.map((group) => {
      const part = group.slice(0, Math.max(0, room));
      room -= group.length;
      return part;
    });
    return page(
      'Dependencies',
      'Each task waits for those that point to it',
      null,
      groups.length === 0
        ? emptyState(
            'graph',
            'No task waits for another',
            'Choose “Depend on…” in a card’s menu, or run `control-room depend T2 --on T1`.',
          )
        : h(
            'div.graph',
            {},
            shown.map((group) => group.length > 0 && groupView(group)),
          ),
      room < 0 &&
        h('p.muted', {}, `The first ${mostTasks} of ${(mostTasks - room).toLocaleString()} linked tasks are drawn.`),
    );
  });
}
