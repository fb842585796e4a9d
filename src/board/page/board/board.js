/** @import { Task } from '../core/types.js' */
/** @import { Stage } from '../tasks/stages.js' */
import { h } from '../core/dom.js';
import { finishedShown, readCommands, readQueue, readStatus } from '../core/queries.js';
import { askForTask } from '../tasks/new-task.js';
import { readTasks, stages } from '../tasks/stages.js';
import { button, emptyState, whenLoaded } from '../ui/controls.js';
import { textInput } from '../ui/fields.js';
import { icon } from '../ui/icons.js';
import { card } from './card.js';
import { filterText, limitOf, showMore, shownStage, showStage, tasksIn } from './columns.js';
import { dropLabel, move, movingTask } from './move.js';

/** @typedef {{stage: Stage, tasks: Task[], total: number, dropping: string | undefined, mood: string}} Column */

/** @param {Stage} stage @returns {Column} */
function describeColumn(stage) {
  const tasks = tasksIn(stage);
  const counts = readStatus().data?.stateCounts;
  // Only the latest finished tasks are loaded.
  const isCut = stage.id === 'done' && tasks.length >= finishedShown && counts && !filterText();
  const moving = movingTask();
  const dropping = moving && dropLabel(moving, stage.id);
  let mood = '';
  if (dropping) mood = move?.stage === stage.id ? 'accepts aimed' : 'accepts';
  else if (moving && !stage.states.includes(moving.state)) mood = 'refuses';
  return { stage, tasks, total: isCut ? counts.DONE + counts.CANCELED : tasks.length, dropping, mood };
}

/** @param {Column} column */
function columnView({ stage, tasks, total, dropping, mood }) {
  const shown = tasks.slice(0, limitOf(stage));
  const hidden = tasks.length - shown.length;
  const onscroll = (/** @type {Event} */ event) => {
    const { scrollTop, clientHeight, scrollHeight } = /** @type {HTMLElement} */ (event.target);
    if (hidden > 0 && scrollTop + 2 * clientHeight > scrollHeight) showMore(stage);
  };
  return h(
    'section.column',
    {
      key: stage.id,
      class: `${mood}${shownStage() === stage.id ? ' shown' : ''}`,
      'data-stage': stage.id,
      'aria-label': stage.name,
    },
    h(
      'header.column-header',
      {},
      icon(stage.id, stage.id),
      h('h2', {}, stage.name),
      dropping ? h('span.drop-label', {}, dropping) : h('span.count', {}, total.toLocaleString()),
    ),
    h(
      'ul.cards',
      { onscroll },
      shown.map(card),
      tasks.length === 0 && h('li.column-note', {}, filterText() ? 'No match' : stage.empty),
      hidden > 0 &&
        h(
          'li.column-note',
          {},
          button(`Show more of ${hidden.toLocaleString()}`, () => showMore(stage)),
        ),
      hidden === 0 &&
        total > tasks.length &&
        h('li.column-note', {}, `The latest ${tasks.length} of ${total.toLocaleString()}`),
    ),
  );
}

/** On a phone these choose the column, and take drops. @param {Column} column */
function stageTab({ stage, total, mood }) {
  return h(
    'button.stage-tab',
    {
      class: mood,
      'data-stage': stage.id,
      'aria-pressed': shownStage() === stage.id,
      onclick: () => showStage(stage.id),
    },
    h('span.stage-count', {}, icon(stage.id, stage.id), total > 999 ? `${Math.floor(total / 1000)}k` : total),
    stage.name,
  );
}

export function filterBox() {
  return h(
    'label.filter',
    {},
    icon('search'),
    textInput('filter', { type: 'search', placeholder: 'Filter', 'aria-label': 'Filter tasks' }),
  );
}

function board() {
  if (readTasks().size === 0) {
    return emptyState(
      'board',
      'No tasks yet',
      'Add one here, or with `control-room add NAME`. Tasks from Codex appear by themselves.',
      button('Add the first task', askForTask, { class: 'primary' }),
    );
  }
  const columns = stages.map(describeColumn);
  return h(
    'div.board',
    { key: 'board' },
    h('h1.spoken', {}, 'Board'),
    h('p', { id: 'card-keys', hidden: true }, 'Press Enter to open it, or Space to move it.'),
    h('div.stage-tabs', { role: 'group', 'aria-label': 'Stage' }, columns.map(stageTab)),
    filterBox(),
    h('div.columns', {}, columns.map(columnView)),
  );
}

/** No card is shown before it is known where it can go. */
export const boardView = () => whenLoaded(readCommands(), () => whenLoaded(readQueue(), board));
