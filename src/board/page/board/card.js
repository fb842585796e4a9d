/** @import { Task } from '../core/types.js' */
import { isPending } from '../core/commands.js';
import { h } from '../core/dom.js';
import { addressOf } from '../core/route.js';
import { state } from '../core/state.js';
import { openTaskMenu } from '../tasks/actions.js';
import { agentBadge, checksBadge, overlapBadge, stateBadge } from '../tasks/marks.js';
import { needBadge, needOf } from '../tasks/needs.js';
import { badge, iconButton } from '../ui/controls.js';
import { icon, spinner } from '../ui/icons.js';
import { withCode } from '../ui/text.js';
import { onCardBlur, onCardKey } from './keyboard.js';
import { move } from './move.js';
import { holdStill, watchForDrag } from './pointer.js';

// A badge or the card's column already says these.
const shownElsewhere = ['worktree', 'answer', 'brief', 'approval'];

/** What holds a task up, if anything. @param {Task} task */
export function waitOf(task) {
  const wait = task.waits.find(({ reason }) => !shownElsewhere.includes(reason));
  if (!wait) return null;
  if (wait.reason === 'blocked') return wait.text;
  if (['landing', 'runner', 'slot'].includes(wait.reason)) return `Waits for ${wait.text}`;
  return wait.text.charAt(0).toUpperCase() + wait.text.slice(1);
}

/** @param {Task} task */
function marks(task) {
  const need = task.state === 'RUNNING' && needOf(task);
  return [
    ['PAUSED', 'APPROVED', 'CANCELED'].includes(task.state) && stateBadge(task),
    need && needBadge(need),
    task.workspaceMissing && badge('danger', icon('warning'), 'Worktree deleted'),
    overlapBadge(task),
    checksBadge(task.checks),
    task.state === 'DONE' &&
      task.committedCommit &&
      badge('plain', icon('commit'), h('code', {}, task.committedCommit.slice(0, 7))),
    agentBadge(task),
  ].filter(Boolean);
}

/** @param {Task} task */
export function card(task) {
  const { taskId } = task;
  const wait = waitOf(task);
  const badges = marks(task);
  const dropSide = move && Object.entries(move.place).find(([, neighbour]) => neighbour === taskId)?.[0];
  return h(
    'li.card',
    {
      key: taskId,
      class: [state.task === taskId && 'open', move?.taskId === taskId && 'lifted'].filter(Boolean).join(' '),
      'data-task': taskId,
      'data-state': task.state,
      'data-drop': dropSide,
      onpointerdown: (/** @type {PointerEvent} */ event) => watchForDrag(event, task),
      ontouchmove: holdStill,
    },
    h(
      'div.card-top',
      {},
      h('span.task-id', {}, taskId),
      task.queuedPosition && h('span.position', { title: 'Its place in the queue' }, `#${task.queuedPosition}`),
      (isPending(taskId) || task.state === 'APPROVED') && spinner(),
    ),
    h(
      'a.card-name',
      {
        href: addressOf({ task: taskId }),
        draggable: 'false',
        dir: 'auto',
        'data-focus': taskId,
        'aria-describedby': 'card-keys',
        onkeydown: (/** @type {KeyboardEvent} */ event) => onCardKey(event, task),
        onblur: () => onCardBlur(task),
      },
      task.semanticName,
    ),
    wait && h('p.card-wait', {}, withCode(wait)),
    badges.length > 0 && h('div.badges', {}, badges),
    iconButton('more', `Actions for ${taskId}`, (event) => openTaskMenu(event, task), {
      'aria-haspopup': 'menu',
      'data-focus': `${taskId} menu`,
    }),
  );
}
