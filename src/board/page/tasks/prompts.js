// The dialogs of commands that need a word from the user first.
/** @import { Task } from '../core/types.js' */
import { send } from '../core/commands.js';
import { h } from '../core/dom.js';
import { openDialog } from '../ui/dialog.js';
import { discardDrafts, draft, field, textArea, textInput } from '../ui/fields.js';
import { notify } from '../ui/notices.js';
import { readTasks } from './states.js';

const mostSuggestions = 200;

/** @param {string} command @param {string} taskId @param {string} option Takes the draft's text. @param {string} success */
async function sendDraft(command, taskId, option, success) {
  const name = `${taskId}/${option}`;
  await send(command, { task: taskId, [option]: draft(name) });
  discardDrafts(name);
  notify('done', success);
}

/** @param {Task} task */
export function askToRework({ taskId }) {
  openDialog({
    title: `Request changes to ${taskId}`,
    confirm: 'Send request',
    body: () => field('What must change?', textArea(`${taskId}/summary`, { required: true, rows: 4 })),
    submit: () => sendDraft('rework', taskId, 'summary', `${taskId} is back at work, with your request.`),
  });
}

/** @param {Task} task */
export function askToBlock({ taskId }) {
  openDialog({
    title: `Block ${taskId}`,
    confirm: 'Block',
    body: () => field('What is it waiting for?', textArea(`${taskId}/reason`, { required: true })),
    submit: () => sendDraft('block', taskId, 'reason', `${taskId} is blocked.`),
  });
}

/** @param {Task} task */
export function askToDepend({ taskId, dependencies }) {
  const suggestions = () => {
    const typed = draft(`${taskId}/on`).toLowerCase();
    return [...readTasks().values()]
      .filter(
        (other) =>
          other.taskId !== taskId &&
          !dependencies.includes(other.taskId) &&
          !['DONE', 'CANCELED'].includes(other.state),
      )
      .filter((other) => `${other.taskId} ${other.semanticName}`.toLowerCase().includes(typed))
      .slice(0, mostSuggestions)
      .map((other) => h('option', { key: other.taskId, value: other.taskId }, other.semanticName));
  };
  openDialog({
    title: `Make ${taskId} wait`,
    confirm: 'Add dependency',
    body: () => [
      field(
        'Task that must be done first',
        textInput(`${taskId}/on`, { required: true, list: 'other-tasks', placeholder: 'T0001' }),
      ),
      h('datalist', { id: 'other-tasks' }, suggestions()),
    ],
    submit: () => sendDraft('depend', taskId, 'on', `${taskId} has a new dependency.`),
  });
}

/** @param {Task} task */
export function askToCancel({ taskId, semanticName }) {
  openDialog({
    title: `Cancel ${taskId}?`,
    confirm: 'Cancel task',
    danger: true,
    body: () => h('p.muted', {}, `“${semanticName}” stops. Any work that it did is kept, and you can reopen it.`),
    submit: async () => {
      await send('cancel', { task: taskId });
      notify('done', `${taskId} is canceled.`);
    },
  });
}

/** @param {Task} task */
export function askToUndo({ taskId, semanticName }) {
  openDialog({
    title: `Undo ${taskId}?`,
    confirm: 'Undo landing',
    danger: true,
    body: () => h('p.muted', {}, `A new commit takes “${semanticName}” back. It returns to review with its work.`),
    submit: async () => {
      await send('undo', { task: taskId });
      notify('done', `${taskId} is back in review.`);
    },
  });
}
