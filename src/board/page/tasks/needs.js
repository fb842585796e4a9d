// What a task needs from the user, and the controls that give it. The inbox and the panel share these.
/** @import { Child } from '../core/dom.js' */
/** @import { Need, Task } from '../core/types.js' */
/** @import { IconName } from '../ui/icons.js' */
import { isPending } from '../core/commands.js';
import { h } from '../core/dom.js';
import { readDiff, readInbox, readStatus, readTask } from '../core/queries.js';
import { openTask } from '../panel/open.js';
import { badge, button, callout, facts } from '../ui/controls.js';
import { discardDrafts, draft, form, setDraft, textArea, textInput } from '../ui/fields.js';
import { icon, spinner } from '../ui/icons.js';
import { perform } from '../ui/notices.js';
import { moment, plainPath, revealed, withCode } from '../ui/text.js';
import { applies, change } from './actions.js';
import { askToCancel } from './prompts.js';

/** @type {Record<Need['need'], [tone: string, icon: IconName, label: string]>} */
const looks = {
  review: ['review', 'review', 'Ready for review'],
  answer: ['accent', 'question', 'Asks you'],
  permission: ['warning', 'shield', 'Needs permission'],
  unblock: ['blocked', 'blocked', 'Blocked'],
};

/** @param {Task} task */
export const needOf = ({ taskId }) => readInbox().data?.inbox.find(({ task }) => task.taskId === taskId);

/** @param {Need} need */
export function needBadge({ need }) {
  const [tone, name, label] = looks[need];
  return badge(tone, icon(name), label);
}

/** @param {Need} need @returns {Child} */
export function needText({ need, text, request }) {
  if (request) {
    return [
      h('pre.request', {}, revealed(request.text)),
      facts([
        ['Wants to', request.kind === 'command' ? 'Run this command' : 'Change these files'],
        ['Reason', request.reason && revealed(request.reason)],
        ['Folder', request.folder && h('code', {}, plainPath(request.folder))],
        ['Expires', moment(request.expiresAt)],
      ]),
    ];
  }
  if (text) return h('p.prose', {}, withCode(text));
  return need === 'answer' && h('p.muted', {}, 'Its question is in its thread.');
}

/** @param {Task} task @param {{label: string, submit: string, success: string}} words @param {Child} [otherButton] */
function composer(task, words, otherButton) {
  const name = `${task.taskId}/summary`;
  const busy = isPending(task.taskId, 'rework');
  const submit = async () => {
    if (await change('rework', task, { summary: draft(name) }, words.success)) discardDrafts(name);
  };
  return form(
    'form.response.composer',
    submit,
    textArea(name, { required: true, rows: 2, 'aria-label': words.label, placeholder: words.label }),
    h(
      'div.buttons',
      {},
      otherButton,
      h('button.button.primary', { 'aria-disabled': busy }, busy && spinner(), words.submit),
    ),
  );
}

/** Swaps a task's buttons for the composer. @param {Task} task @param {string} label */
function composeButton({ taskId }, label) {
  return button(label, (event) => {
    const holder = /** @type {HTMLElement} */ (event.currentTarget).closest('footer');
    setDraft(`${taskId}/summary-open`, 'open');
    queueMicrotask(() => holder?.querySelector('textarea')?.focus());
  });
}

/** @param {Task} task */
function unblocking(task) {
  return h(
    'div.response',
    {},
    h(
      'div.buttons',
      {},
      button('Cancel task…', () => askToCancel(task)),
      applies('rework', task) && composeButton(task, 'Reply'),
      button('Resume', () => change('resume', task), { class: 'primary', busy: isPending(task.taskId) }),
    ),
  );
}

/** @param {Need} need */
function approval({ task, commitMessage, problem }) {
  const { taskId } = task;
  const diff = readDiff(task);
  const shownTree = diff.data?.tree;
  const base = readStatus().data?.baseBranch ?? 'the base';
  const busy = isPending(taskId, 'approve');
  const reviewedTree = readTask(taskId).data?.reviewPacket.tree;
  const isUnreviewed = Boolean(shownTree && reviewedTree && shownTree !== reviewedTree);
  const disabled = !shownTree || diff.newer !== undefined || isUnreviewed;

  /** @param {MouseEvent} event @param {boolean} pause */
  async function approve(event, pause) {
    if (!(/** @type {HTMLButtonElement} */ (event.currentTarget).form?.reportValidity())) return;
    const options = {
      task: taskId,
      tree: shownTree,
      'commit-message': draft(`${taskId}/message`, commitMessage ?? ''),
      ...(pause && { pause }),
    };
    const success = task.standsOn
      ? `${taskId} is approved, and lands after ${task.standsOn.join(', ')}.`
      : `${taskId} landed on ${base}${pause ? ', and is paused' : ''}.`;
    if (await perform('approve', options, success)) discardDrafts(`${taskId}/`);
  }

  // Only a revision that has been reviewed can be approved from here.
  async function showNewer() {
    diff.acceptNewer();
    openTask(taskId, 'changes');
    await change('review', task, {}, `${taskId} is in review with its latest files.`);
  }

  // Enter in the message does nothing: landing takes a press of its own button.
  return form(
    'form.response',
    () => {},
    diff.newer || isUnreviewed
      ? callout('warning', 'Its files have changed since they were reviewed.', button('Show the latest', showNewer))
      : problem && callout('danger', ['The last approval came back. ', withCode(problem)]),
    h(
      'label.commit-message',
      {},
      icon('commit'),
      textInput(
        `${taskId}/message`,
        { required: true, 'aria-label': 'Commit message', placeholder: 'Commit message' },
        commitMessage ?? '',
      ),
    ),
    h(
      'div.buttons',
      {},
      composeButton(task, 'Request changes'),
      button('Approve and pause', (event) => approve(event, true), { disabled }),
      button('Approve', (event) => approve(event, false), { class: 'primary', busy, disabled }),
    ),
  );
}

/** @param {Need} need @returns {Child} */
export function needControls(need) {
  const { task, request } = need;
  const { taskId } = task;
  const busy = isPending(taskId);
  if (request) {
    const options = { task: taskId, request: request.requestId };
    return h(
      'div.response',
      { key: request.requestId },
      h(
        'div.buttons',
        {},
        button('Decline', () => perform('permit', { ...options, decline: true }, `Declined ${taskId}’s request.`)),
        button('Allow', () => perform('permit', options, `Allowed ${taskId}’s request.`), { class: 'primary', busy }),
      ),
    );
  }
  if (need.need === 'answer')
    return composer(task, { label: 'Your answer', submit: 'Send answer', success: `${taskId} has your answer.` });
  // Made even while the composer is open, so that the tree on screen stays the one held.
  const controls = need.need === 'review' ? approval(need) : unblocking(task);
  if (!draft(`${taskId}/summary-open`)) return controls;
  const words =
    need.need === 'review'
      ? { label: 'What must change?', submit: 'Send request' }
      : { label: 'How should it go on?', submit: 'Send and resume' };
  return composer(
    task,
    { ...words, success: `${taskId} is back at work, with your message.` },
    button('Back', () => discardDrafts(`${taskId}/summary-open`)),
  );
}
