/** @import { ProjectDocument } from '../core/types.js' */
/** @import { IconName } from '../ui/icons.js' */
import { isPending } from '../core/commands.js';
import { h } from '../core/dom.js';
import { readDocuments } from '../core/queries.js';
import { taskLink } from '../tasks/marks.js';
import { button, emptyState, page, whenLoaded } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { perform } from '../ui/notices.js';
import { inWords, listPaths, plainPath } from '../ui/text.js';

/** @type {[state: string, icon: IconName, tone: string][]} */
const groups = [
  ['out of sync', 'warning', 'warning'],
  ['awaiting implementation', 'planning', 'planning'],
  ['implemented', 'done', 'done'],
];

/** @param {ProjectDocument} document */
function documentRow({ path, state, taskId, changedFiles }) {
  const name = plainPath(path);
  const addTask = () => perform('add', { 'from-doc': path }, ({ task }) => `Added ${task?.taskId} for ${name}.`);
  const confirm = () => perform('docs', { action: 'confirm', path }, `Confirmed ${name}.`);
  return h(
    'li.row',
    { key: path },
    h(
      'div.row-main',
      {},
      h('strong', {}, name),
      changedFiles.length > 0 && h('p.muted', {}, `Changed since: ${listPaths(changedFiles)}`),
    ),
    h(
      'div.buttons',
      {},
      taskId && taskLink(taskId),
      !taskId && state !== 'implemented' && button('Add a task', addTask, { busy: isPending(path, 'add') }),
      state !== 'implemented' &&
        button('Confirm', confirm, { busy: isPending(path, 'docs'), title: 'Accept it and its code as they are now' }),
    ),
  );
}

export function documentsView() {
  return whenLoaded(readDocuments(), ({ documents }) =>
    page(
      'Documents',
      'Specifications and decision records, and whether the code has kept up',
      null,
      documents.length === 0 &&
        emptyState(
          'document',
          'No documents',
          'Markdown in a folder such as `specs` or `adr` appears here. The `docs` setting names others.',
        ),
      groups.map(([state, name, tone]) => {
        const members = documents.filter((document) => document.state === state);
        return (
          members.length > 0 &&
          h(
            'section.group',
            { 'aria-label': inWords(state) },
            h('h2', {}, icon(name, tone), inWords(state), h('span.count', {}, members.length)),
            h('ul.rows', {}, members.map(documentRow)),
          )
        );
      }),
    ),
  );
}
