// Opening and closing the task panel.
import { focusSoon } from '../core/dom.js';
import { remember } from '../core/preferences.js';
import { navigate } from '../core/route.js';
import { state } from '../core/state.js';

/** @type {string | undefined} */
let wantedFile;

/** @param {string} taskId @param {string} tab @param {string} [file] The file for the diff to scroll to. */
export function openTask(taskId, tab, file) {
  wantedFile = file;
  remember({ tab });
  navigate({ task: taskId });
}

export function takeWantedFile() {
  const file = wantedFile;
  wantedFile = undefined;
  return file;
}

export function closePanel() {
  const { task } = state;
  navigate({ task: '' });
  focusSoon(`main [data-focus="${CSS.escape(task)}"]`);
}
