// A task's change in brief, and what a reviewer should know before approving it.
/** @import { Task } from '../core/types.js' */
import { h } from '../core/dom.js';
import { readDiff, readTask } from '../core/queries.js';
import { filesOf } from '../diff/parse.js';
import { fileLabel, lineCounts } from '../diff/rows.js';
import { openTask } from '../panel/open.js';
import { button, callout } from '../ui/controls.js';
import { spinner } from '../ui/icons.js';
import { counted, listPaths, withCode } from '../ui/text.js';
import { change } from './actions.js';
import { overlapsOf } from './marks.js';

const mostFiles = 6;

/** @param {Task} task */
export const hasChange = (task) => Boolean(task.branchName ?? task.committedCommit);

/** @param {Task} task */
export function changedFiles(task) {
  const { data, error } = readDiff(task);
  if (!data)
    return error
      ? callout('warning', withCode(error.message))
      : h('p.files.note', {}, spinner(), 'Reading the change…');
  const files = filesOf(data);
  if (files.length === 0) return h('p.files.note', {}, 'No file has changed.');
  const rest = files.length - mostFiles;
  return h(
    'div.files',
    { role: 'group', 'aria-label': 'Changed files' },
    files
      .slice(0, mostFiles)
      .map((file) =>
        h(
          'button.file',
          { key: file.path, type: 'button', onclick: () => openTask(task.taskId, 'changes', file.path) },
          fileLabel(file),
          lineCounts([file]),
        ),
      ),
    rest > 0 &&
      h(
        'button.file.muted',
        { type: 'button', onclick: () => openTask(task.taskId, 'changes') },
        counted(rest, 'more file'),
      ),
  );
}

/** @param {Task} task @param {string} path */
function undecided(task, path) {
  return callout('danger', `${path} was yours before this task, and is now edited or no longer ignored.`, [
    button('Leave it out', () => change('review', task, { exclude: path }, `${path} stays out of the commit.`)),
    button('Commit it', () => change('review', task, { include: path }, `${path} is part of the change.`)),
  ]);
}

/** @param {Task} task */
export function warnings(task) {
  const packet = readTask(task.taskId).data?.reviewPacket;
  /** @type {['warning' | 'danger', string, string[] | undefined][]} */
  const findings = [
    ['danger', 'Changes forbidden files', packet?.forbiddenFiles],
    ['danger', 'Has unsettled conflicts', packet?.openConflicts],
    ['warning', 'Goes outside its scope', packet?.outOfScopeFiles],
    ['warning', 'Includes your earlier edits', packet?.preexistingFilesInCommit],
    ['warning', 'Leaves out new files that are ignored', packet?.ignoredSourceFiles],
    ['warning', 'Lands these commits as they are', packet?.commits?.map(({ subject }) => subject)],
    ['warning', 'Has unresolved decisions', packet?.unresolvedDecisionIds],
  ];
  return [
    task.workspaceMissing && callout('danger', 'Its worktree has been deleted.'),
    packet?.undecidedFiles?.slice(0, mostFiles).map((path) => undecided(task, path)),
    findings.map(([tone, text, names]) => !!names?.length && callout(tone, `${text}: ${listPaths(names)}`)),
    overlapsOf(task)
      .slice(0, 5)
      .map(({ conflict, text, files }) => callout(conflict ? 'danger' : 'warning', `${text} in ${files}`)),
  ];
}
