/** @import { TaskDetail } from '../core/types.js' */
/** @import { DiffViewer } from '../diff/viewer.js' */
import { h } from '../core/dom.js';
import { readDiff } from '../core/queries.js';
import { filesOf } from '../diff/parse.js';
import { lineCounts } from '../diff/rows.js';
import '../diff/viewer.js';
import { hasChange } from '../tasks/change.js';
import { emptyState, whenLoaded } from '../ui/controls.js';
import { counted, plainPath } from '../ui/text.js';
import { openTask, takeWantedFile } from './open.js';

/** @param {TaskDetail} detail */
export function changesTab({ task }) {
  if (!hasChange(task))
    return emptyState('document', 'No change to show', 'A task has one while it has a workspace, and after it lands.');
  return whenLoaded(readDiff(task), (diff) => {
    const files = filesOf(diff);
    if (files.length === 0) return emptyState('document', 'No file has changed', 'Edits in its workspace appear here.');
    const onchange = (/** @type {Event} */ event) =>
      openTask(task.taskId, 'changes', /** @type {HTMLSelectElement} */ (event.target).value);
    const ref = (/** @type {DiffViewer} */ viewer) => {
      viewer.show(files);
      const wanted = takeWantedFile();
      if (wanted) viewer.reveal(wanted);
    };
    return [
      h(
        'div.toolbar',
        {},
        h('span', {}, counted(files.length, 'file')),
        lineCounts(files),
        files.length > 1 &&
          h(
            'select.input',
            { 'aria-label': 'Go to a file', value: '', onchange },
            h('option', { value: '' }, 'Go to a file…'),
            files.map(({ path }) => h('option', { value: path }, plainPath(path))),
          ),
      ),
      h('diff-viewer', { tabindex: 0, role: 'region', 'aria-label': 'Diff', ref }),
    ];
  });
}
