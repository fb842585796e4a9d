import { showColumn } from '../board/columns.js';
import { send } from '../core/commands.js';
import { h } from '../core/dom.js';
import { readStatus } from '../core/queries.js';
import { openDialog } from '../ui/dialog.js';
import { checkbox, discardDrafts, draft, draftLines, field, select, textArea, textInput } from '../ui/fields.js';
import { notify } from '../ui/notices.js';
import { change } from './actions.js';
import { columnOf } from './states.js';

/** @returns {[string, string][]} */
export const agentChoices = () => (readStatus().data?.agents ?? []).map((agent) => [agent, agent]);

function fields() {
  const forAgent = draft('new/agent') !== '';
  return [
    field('Name', textInput('new/name', { required: true, placeholder: 'Add an audit log' })),
    field('Goal', textArea('new/goal', { required: forAgent }), forAgent ? 'What the agent is told' : 'Optional'),
    h(
      'div.field-row',
      {},
      field('Done when', textArea('new/done-when', { rows: 2 }), 'One to a line'),
      field(
        'May change',
        textArea('new/allow', { rows: 2, placeholder: 'src/**', spellcheck: 'false' }),
        'One glob to a line',
      ),
    ),
    field('Worker', select('new/agent', [['', 'You, or a Codex thread'], ...agentChoices()])),
    checkbox('new/enqueue', 'Enqueue it now'),
  ];
}

async function add() {
  const given = {
    name: draft('new/name'),
    goal: draft('new/goal').trim(),
    agent: draft('new/agent'),
    'done-when': draftLines('new/done-when'),
    allow: draftLines('new/allow'),
  };
  const enqueue = draft('new/enqueue') !== '';
  const added = (await send('add', Object.fromEntries(Object.entries(given).filter(([, value]) => value.length > 0))))
    ?.task;
  discardDrafts('new/');
  if (!added) return;
  notify('done', `Added ${added.taskId}.`);
  // The task exists by now, so a refusal here must not leave the form open to add it again.
  const task = (enqueue && (await change('enqueue', added))?.task) || added;
  showColumn(columnOf(task.state).id);
}

export function askForTask() {
  openDialog({ title: 'New task', confirm: 'Add task', body: fields, submit: add });
}
