// What happened to a task, newest first.
/** @import { Child } from '../core/dom.js' */
/** @import { LogEvent, TaskDetail } from '../core/types.js' */
import { h } from '../core/dom.js';
import { readEvents } from '../core/queries.js';
import { button, whenLoaded } from '../ui/controls.js';
import { draft, setDraft } from '../ui/fields.js';
import { inWords, listPaths, moment, withCode } from '../ui/text.js';

/** Actions whose own names would read poorly, or which deserve a colour. @type {Record<string, [string, string?] | undefined>} */
const looks = {
  REGISTERED: ['Added'],
  ENQUEUED: ['Enqueued', 'queued'],
  RUN_NOW_ENQUEUED: ['Asked to run now'],
  RUN_NOW_PRIORITIZED: ['Asked to run now'],
  RUN_ISOLATED_REQUESTED: ['Asked to run in a worktree'],
  STARTED: ['Started', 'running'],
  USER_INPUT_REQUESTED: ['Asked a question', 'accent'],
  USER_INPUT_RECEIVED: ['Got its answer'],
  REVIEW_READY: ['Ready for review', 'review'],
  REWORK_STARTED: ['Changes requested', 'running'],
  REWORK_ALREADY_STARTED: ['Message sent to its worker'],
  APPROVED: ['Approved', 'done'],
  LANDED: ['Landed', 'done'],
  BLOCKED: ['Blocked', 'blocked'],
  SENT_BACK: ['Sent back to its agent', 'running'],
  CARRIED_OVER: ['Carried over, with the same change'],
  UNDO_RECORDED: ['Asked to undo'],
  UNDONE: ['Undone', 'review'],
};
const tellingFields = [
  'summary',
  'question',
  'reason',
  'decision',
  'commitMessage',
  'dependencyTaskId',
  'command',
  'files',
];

/** @param {LogEvent} event */
function eventView({ sequence, createdAt, kind, payload, result }) {
  const action = result?.action ?? kind;
  const [label, tone] =
    action === 'REJECTED' ? [`${inWords(kind)}, and refused`] : (looks[action] ?? [inWords(action)]);
  const error = typeof result?.error === 'object' ? result.error?.message : result?.error;
  const conflicts = result?.conflicts?.length ? `Conflicts in ${listPaths(result.conflicts)}` : null;
  const detail =
    error ?? conflicts ?? result?.commit?.slice(0, 10) ?? tellingFields.map((name) => payload[name]).find(Boolean);
  return h(
    'li',
    { key: sequence },
    h('span.dot', { 'data-tone': error || conflicts ? 'danger' : tone }),
    h('strong', {}, label),
    moment(createdAt),
    typeof detail === 'string' && h('p.prose.muted', {}, withCode(detail)),
  );
}

/** @param {string} taskId @param {number} pages @param {number} [before] @returns {Child} */
function eventPages(taskId, pages, before) {
  return whenLoaded(readEvents(taskId, before), ({ events, more }) => [
    events.toReversed().map(eventView),
    more &&
      (pages > 1
        ? eventPages(taskId, pages - 1, events[0].sequence)
        : button('Show earlier', () => setDraft(`${taskId}/pages`, String(pagesOf(taskId) + 1)))),
  ]);
}

/** @param {string} taskId */
const pagesOf = (taskId) => Number(draft(`${taskId}/pages`, '1'));

/** @param {TaskDetail} detail */
export const timelineTab = ({ task: { taskId } }) => h('ol.timeline', {}, eventPages(taskId, pagesOf(taskId)));
