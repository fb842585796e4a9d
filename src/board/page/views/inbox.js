/** @import { Need } from '../core/types.js' */
import { h } from '../core/dom.js';
import { readInbox } from '../core/queries.js';
import { addressOf } from '../core/route.js';
import { update } from '../core/state.js';
import { changedFiles, warnings } from '../tasks/change.js';
import { agentBadge, checksBadge, taskLink } from '../tasks/marks.js';
import { needBadge, needControls, needText } from '../tasks/needs.js';
import { readTasks } from '../tasks/states.js';
import { button, emptyState, page, whenLoaded } from '../ui/controls.js';
import { spinner } from '../ui/icons.js';
import { counted } from '../ui/text.js';

// Each review shown costs a diff.
const batch = 10;
let limit = batch;

/** @param {Need} need */
function item(need) {
  const { task } = need;
  return h(
    'article.need',
    { key: task.taskId, 'data-task': task.taskId, 'aria-label': `${task.taskId} ${task.semanticName}` },
    h(
      'div.need-body',
      {},
      h(
        'div.badges',
        {},
        h('span.task-id', {}, task.taskId),
        needBadge(need),
        checksBadge(task.checks),
        agentBadge(task),
      ),
      h(
        'h2',
        {},
        h('a', { href: addressOf({ task: task.taskId }), dir: 'auto', 'data-focus': task.taskId }, task.semanticName),
      ),
      needText(need),
      need.need === 'review' && [warnings(task), changedFiles(task)],
    ),
    h('footer', {}, needControls(need)),
  );
}

function landings() {
  return [...readTasks().values()]
    .filter(({ state }) => state === 'APPROVED')
    .map(({ taskId, semanticName }) =>
      h('p.landing', { key: taskId }, spinner(), 'Landing', taskLink(taskId, h('span.clipped', {}, semanticName))),
    );
}

function showMore() {
  limit += batch;
  update();
}

export function inboxView() {
  return whenLoaded(readInbox(), ({ inbox }) => {
    // A permission request expires, so it must not wait behind "Show more".
    const shown = inbox.filter(({ request }, index) => index < limit || request);
    const hidden = inbox.length - shown.length;
    return page(
      'Inbox',
      inbox.length > 0 ? `${counted(inbox.length, 'task')} waiting for you` : 'Everything that waits for you',
      null,
      shown.map(item),
      hidden > 0 && button(`Show more of ${hidden}`, showMore),
      landings(),
      inbox.length === 0 &&
        emptyState(
          'inbox',
          'Nothing needs you',
          'Reviews, questions, permission requests and blocked tasks appear here.',
        ),
    );
  });
}
