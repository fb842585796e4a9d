/** @import { Card, Landing, Task, TaskDetail } from '../core/types.js' */
import { waitOf } from '../board/card.js';
import { isPending } from '../core/commands.js';
import { h } from '../core/dom.js';
import { applies, change, transitionsOf } from '../tasks/actions.js';
import { changedFiles, hasChange, warnings } from '../tasks/change.js';
import { checksBadge, taskLink } from '../tasks/marks.js';
import { needOf } from '../tasks/needs.js';
import { readTasks } from '../tasks/states.js';
import { button, facts, iconButton, section } from '../ui/controls.js';
import { moment, withCode } from '../ui/text.js';

const mostDependents = 20;

/** @param {string[]} items */
const bullets = (items) =>
  items.length > 0 &&
  h(
    'ul.bullets',
    {},
    items.map((item) => h('li.prose', {}, item)),
  );

/** @param {string[]} items */
const codes = (items) =>
  items.length > 0 &&
  h(
    'div.badges',
    {},
    items.map((item) => h('code', {}, item)),
  );

/** @param {Card} card */
function cardSection({ goal, doneWhen, read, allow, forbid }) {
  return section(
    'Card',
    goal && h('p.prose', {}, goal),
    facts([
      ['Done when', bullets(doneWhen)],
      ['Read first', codes(read)],
      ['May change', codes(allow)],
      ['Must not change', codes(forbid)],
    ]),
  );
}

/** @param {string} taskId */
const namedLink = (taskId) => taskLink(taskId, h('span.clipped', {}, readTasks().get(taskId)?.semanticName));

/** @param {Task} task */
function dependencies(task) {
  return (
    task.dependencies.length > 0 &&
    task.dependencies.map((other) =>
      h(
        'div.dependency',
        { key: other },
        namedLink(other),
        applies('depend', task) &&
          iconButton('close', `Stop depending on ${other}`, () =>
            change('depend', task, { remove: other }, `${task.taskId} no longer depends on ${other}.`),
          ),
      ),
    )
  );
}

/** @param {Task} task */
function dependents({ taskId }) {
  const waiting = [...readTasks().values()].filter((other) => other.dependencies.includes(taskId));
  return (
    waiting.length > 0 && [
      waiting
        .slice(0, mostDependents)
        .map((other) => h('div.dependency', { key: other.taskId }, namedLink(other.taskId))),
      waiting.length > mostDependents && `and ${waiting.length - mostDependents} more`,
    ]
  );
}

/** @param {Landing} landing */
function landingLine({ commit, approvedBy, approvedAt, checksSkipped }) {
  return h(
    'p',
    {},
    commit && [h('code', {}, commit.slice(0, 10)), ' '],
    `approved by ${approvedBy.user} (${approvedBy.channel}) `,
    moment(approvedAt),
    checksSkipped && ', without checks',
  );
}

/** @param {Task} task */
function nextSteps(task) {
  const actions = needOf(task)
    ? []
    : transitionsOf(task).filter(({ command }) => command !== 'block' && command !== 'approve');
  return (
    actions.length > 0 &&
    h(
      'div.buttons.leading',
      {},
      actions.map(({ label, command, act }) =>
        button(label, act, { key: label, busy: isPending(task.taskId, command) }),
      ),
    )
  );
}

/** @param {TaskDetail} detail */
export function overviewTab({ task, card, reviewPacket, landings, requestedChanges }) {
  const wait = !task.blockedReason && waitOf(task);
  const workspace = task.workspaceMode === 'isolated' ? 'A worktree, on ' : 'The shared checkout, on ';
  return h(
    'div.stack',
    {},
    nextSteps(task),
    warnings(task),
    reviewPacket.summary && section('Summary', h('p.prose', {}, withCode(reviewPacket.summary))),
    requestedChanges.length > 0 &&
      section(
        'Your messages',
        requestedChanges.map((text) => h('blockquote.prose', {}, text)),
      ),
    card && cardSection(card),
    hasChange(task) && section('Changed files', changedFiles(task)),
    section(
      'Details',
      facts([
        ['Waiting', wait && withCode(wait)],
        ['Worker', task.agent ?? (task.threadId ? 'A Codex thread' : 'You')],
        ['Workspace', task.branchName && [workspace, h('code', {}, task.branchName)]],
        ['Checks', checksBadge(task.checks)],
        ['Depends on', dependencies(task)],
        ['Stands on', task.standsOn?.join(', ')],
        ['Needed by', dependents(task)],
        ['Landed', landings.length > 0 && landings.map(landingLine)],
      ]),
    ),
  );
}
