// What is said about a task wherever it appears.
/** @import { Child } from '../core/dom.js' */
/** @import { Check, Task } from '../core/types.js' */
import { h } from '../core/dom.js';
import { readOverlaps, readStatus } from '../core/queries.js';
import { addressOf } from '../core/route.js';
import { badge } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { counted, listPaths } from '../ui/text.js';
import { lookOf, readTasks } from './states.js';

/** @param {Task} task */
export function stateIcon({ state }) {
  const look = lookOf(state);
  return icon(look.icon, look.tone);
}

/** @param {Task} task */
export function stateBadge(task) {
  const look = lookOf(task.state);
  return badge(look.tone, icon(look.icon), look.name);
}

/** @param {string} taskId @param {Child} [label] */
export function taskLink(taskId, label) {
  const task = readTasks().get(taskId);
  return h(
    'a.task-link',
    { href: addressOf({ task: taskId }) },
    task && stateIcon(task),
    h('span.task-id', {}, taskId),
    label,
  );
}

/** @param {Check[] | undefined} checks */
export function checksBadge(checks) {
  if (!checks?.length) return null;
  const failed = checks.filter((check) => !check.passed);
  if (failed.length === 0) return badge('done', icon('check'), `${counted(checks.length, 'check')} passed`);
  return badge(
    'danger',
    icon('close'),
    `${failed.length === 1 ? failed[0].name : counted(failed.length, 'check')} failed`,
  );
}

/** Where a task's files meet another's or the base's, conflicts first. @param {Task} task */
export function overlapsOf({ taskId, branchName }) {
  if (!branchName) return [];
  const base = readStatus().data?.baseBranch ?? 'the base';
  return (readOverlaps().data?.overlaps ?? [])
    .filter((overlap) => overlap.taskIds.includes(taskId))
    .toSorted((left, right) => Number(right.conflict) - Number(left.conflict))
    .map(({ taskIds, conflict, conflicts, files }) => ({
      conflict,
      text: `${conflict ? 'Conflicts with' : 'Overlaps'} ${taskIds.find((other) => other !== taskId) ?? base}`,
      files: listPaths(conflict ? conflicts : files),
    }));
}

/** @param {Task} task */
export function overlapBadge(task) {
  const [first, ...rest] = overlapsOf(task);
  if (!first) return null;
  return badge(
    first.conflict ? 'danger' : 'warning',
    icon('warning'),
    first.text + (rest.length > 0 ? ` +${rest.length}` : ''),
  );
}

/** @param {Task} task */
export const agentBadge = ({ agent }) => agent && badge('plain', icon('agent'), agent);
