/** @import { Task } from '../core/types.js' */
/** @import { Column } from '../tasks/states.js' */
import { h } from '../core/dom.js';
import { finishedShown, readQueue, readStatus } from '../core/queries.js';
import { askForTask } from '../tasks/new-task.js';
import { readTasks, columns } from '../tasks/states.js';
import { button, emptyState, whenLoaded } from '../ui/controls.js';
import { textInput } from '../ui/fields.js';
import { icon } from '../ui/icons.js';
import { card } from './card.js';
import { filterText, limitOf, showMore, shownColumn, showColumn, tasksIn } from './columns.js';
import { dropLabel, move, movingTask } from './move.js';

/** @typedef {{column: Column, tasks: Task[], total: number, dropping: string | undefined, mood: string}} Contents */

/** @param {Column} column @returns {Contents} */
function describeColumn(column) {
  const tasks = tasksIn(column);
  const counts = readStatus().data?.stateCounts;
  // Only the latest finished tasks are loaded.
  const isCut = column.id === 'done' && tasks.length >= finishedShown && counts && !filterText();
  const moving = movingTask();
  const dropping = moving && dropLabel(moving, column.id);
  let mood = '';
  if (dropping) mood = move?.column === column.id ? 'accepts aimed' : 'accepts';
  else if (moving && !column.states.includes(moving.state)) mood = 'refuses';
  return { column, tasks, total: isCut ? counts.DONE + counts.CANCELED : tasks.length, dropping, mood };
}

/** @param {Contents} contents */
function columnView({ column, tasks, total, dropping, mood }) {
  const shown = tasks.slice(0, limitOf(column));
  const hidden = tasks.length - shown.length;
  const onscroll = (/** @type {Event} */ event) => {
    const { scrollTop, clientHeight, scrollHeight } = /** @type {HTMLElement} */ (event.target);
    if (hidden > 0 && scrollTop + 2 * clientHeight > scrollHeight) showMore(column);
  };
  return h(
    'section.column',
    {
      key: column.id,
      class: `${mood}${shownColumn() === column.id ? ' shown' : ''}`,
      'data-column': column.id,
      'aria-label': column.name,
    },
    h(
      'header.column-header',
      {},
      icon(column.id, column.id),
      h('h2', {}, column.name),
      dropping ? h('span.drop-label', {}, dropping) : h('span.count', {}, total.toLocaleString()),
    ),
    h(
      'ul.cards',
      { onscroll },
      shown.map(card),
      tasks.length === 0 && h('li.column-note', {}, filterText() ? 'No match' : column.empty),
      hidden > 0 &&
        h(
          'li.column-note',
          {},
          button(`Show more of ${hidden.toLocaleString()}`, () => showMore(column)),
        ),
      hidden === 0 &&
        total > tasks.length &&
        h('li.column-note', {}, `The latest ${tasks.length} of ${total.toLocaleString()}`),
    ),
  );
}

/** On a phone these choose the column, and take drops. @param {Contents} contents */
function columnTab({ column, total, mood }) {
  return h(
    'button.column-tab',
    {
      class: mood,
      'data-column': column.id,
      'aria-pressed': shownColumn() === column.id,
      onclick: () => showColumn(column.id),
    },
    h('span.column-count', {}, icon(column.id, column.id), total > 999 ? `${Math.floor(total / 1000)}k` : total),
    column.name,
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
  const contents = columns.map(describeColumn);
  return h(
    'div.board',
    { key: 'board' },
    h('h1.spoken', {}, 'Board'),
    h('p', { id: 'card-keys', hidden: true }, 'Press Enter to open it, or Space to move it.'),
    h('div.column-tabs', { role: 'group', 'aria-label': 'Column' }, contents.map(columnTab)),
    filterBox(),
    h('div.columns', {}, contents.map(columnView)),
  );
}

/** No card is shown before it is known where it can go. */
export const boardView = () => whenLoaded(readQueue(), board);
