// What can be done to a task. The server says which of these apply.
/** @import { CommandReply, Task } from '../core/types.js' */
/** @import { IconName } from '../ui/icons.js' */
/** @import { MenuItem } from '../ui/menu.js' */
import { openTask } from '../panel/open.js';
import { openMenu } from '../ui/menu.js';
import { notify, perform } from '../ui/notices.js';
import { listPaths } from '../ui/text.js';
import { askToBlock, askToCancel, askToDepend, askToRework, askToUndo } from './prompts.js';
import { lookOf, readTasks, columnOf } from './states.js';

/**
 * @typedef {object} Action
 * @property {string} command
 * @property {string} label
 * @property {IconName} icon
 * @property {string} [column] Where it takes the task.
 * @property {boolean} [offered] False where the command is valid but of no use.
 * @property {() => Promise<CommandReply | null> | void} act
 */

/** @param {CommandReply} reply */
function whereItIs({ task }) {
  if (!task) return 'Done.';
  if (task.queuedPosition) return `${task.taskId} is number ${task.queuedPosition} in the queue.`;
  return `${task.taskId} is now in ${lookOf(task.state).name}.`;
}

/** @param {string} command @param {Task} task @param {object} [options] @param {string} [success] */
export async function change(command, { taskId }, options, success) {
  const reply = await perform(command, { task: taskId, ...options }, success ?? whereItIs);
  const conflicts = reply?.result?.conflicts;
  if (conflicts?.length) notify('warning', `${taskId} has conflicts to settle in ${listPaths(conflicts)}.`);
  return reply;
}

/** @param {string} command @param {Task} task */
export const applies = (command, task) => task.actions.includes(command);

/** The first action that leads to a column is the one that a drop there takes. @param {Task} task @returns {Action[]} */
export function transitionsOf(task) {
  const { state, taskId } = task;
  const resumesTo = task.blockedFromState ? columnOf(task.blockedFromState).id : undefined;
  /** @type {Action[]} */
  const all = [
    {
      command: 'approve',
      label: 'Review and approve…',
      icon: 'done',
      column: 'done',
      offered: state === 'REVIEW',
      act: () => openTask(taskId, 'changes'),
    },
    { command: 'resume', label: 'Resume', icon: 'running', column: resumesTo, act: () => change('resume', task) },
    { command: 'enqueue', label: 'Enqueue', icon: 'queued', column: 'queued', act: () => change('enqueue', task) },
    {
      command: 'run',
      label: 'Run in a worktree',
      icon: 'running',
      column: 'running',
      act: () => change('run', task, { isolated: true }),
    },
    {
      command: 'run',
      label: 'Run in the shared checkout',
      icon: 'running',
      column: 'running',
      offered: !task.agent,
      act: () => change('run', task),
    },
    { command: 'review', label: 'Send to review', icon: 'review', column: 'review', act: () => change('review', task) },
    {
      command: 'rework',
      label: 'Request changes…',
      icon: 'running',
      column: task.blockedFromState === 'QUEUED' ? 'queued' : 'running',
      act: () => askToRework(task),
    },
    {
      command: 'plan',
      label: 'Return to planning',
      icon: 'planning',
      column: 'planning',
      act: () => change('plan', task),
    },
    { command: 'reopen', label: 'Reopen', icon: 'planning', column: 'planning', act: () => change('reopen', task) },
    { command: 'block', label: 'Block…', icon: 'blocked', column: 'blocked', act: () => askToBlock(task) },
  ];
  return all.filter(
    ({ command, column, offered }) => offered !== false && column !== columnOf(state).id && applies(command, task),
  );
}

/** @param {Task} task */
export const runChecks = (task) => change('check', task, {}, `${task.taskId} passed its checks.`);

/** @param {Task} task @returns {(MenuItem | false)[]} */
function placings(task) {
  if (!applies('move', task)) return [];
  const queued = [...readTasks().values()].filter(({ state }) => state === task.state);
  const at = queued.findIndex(({ taskId }) => taskId === task.taskId);
  return [
    at > 1 && { label: 'Move first', icon: 'first', act: () => change('move', task, { first: true }) },
    at > 0 && { label: 'Move up', icon: 'up', act: () => change('move', task, { before: queued[at - 1].taskId }) },
    at < queued.length - 1 && {
      label: 'Move down',
      icon: 'lower',
      act: () => change('move', task, { after: queued[at + 1].taskId }),
    },
  ];
}

/** @param {Task} task @returns {MenuItem[][]} */
function menuOf(task) {
  /** @type {(MenuItem | false)[][]} */
  const groups = [
    transitionsOf(task),
    placings(task),
    [
      applies('depend', task) && { label: 'Depend on…', icon: 'graph', act: () => askToDepend(task) },
      applies('check', task) && { label: 'Run the checks', icon: 'terminal', act: () => runChecks(task) },
      applies('sync', task) && {
        label: 'Sync with the base',
        icon: 'sync',
        act: () => change('sync', task, {}, `${task.taskId} is on the latest base.`),
      },
      { label: 'Show its timeline', icon: 'clock', act: () => openTask(task.taskId, 'timeline') },
    ],
    [
      applies('undo', task) && { label: 'Undo its landing…', icon: 'restore', act: () => askToUndo(task) },
      applies('cancel', task) && {
        label: 'Cancel task…',
        icon: 'canceled',
        danger: true,
        act: () => askToCancel(task),
      },
    ],
  ];
  return groups.map((items) => items.filter((item) => item !== false));
}

/** @param {Event} event @param {Task} task */
export function openTaskMenu(event, task) {
  openMenu(event, `${task.taskId} ${task.semanticName}`, () => menuOf(readTasks().get(task.taskId) ?? task));
}
