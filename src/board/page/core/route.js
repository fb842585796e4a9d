// The address names the view, the project and the open task, as in #/inbox?project=ID&task=T0003.
import { remember } from './preferences.js';
import { state, update } from './state.js';

/** @typedef {Partial<Pick<typeof state, 'view' | 'project' | 'task'>>} Route */

let onNewSource = () => {};

/** @param {Route} change */
export function addressOf(change) {
  const { view, project, task } = { ...state, ...change };
  const query = new URLSearchParams(Object.entries({ project, task }).filter(([, value]) => value));
  return `#/${view}${query.size > 0 ? `?${query}` : ''}`;
}

/** Returns whether the token or the project changed. */
function readAddress() {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (token) {
    remember({ token: decodeToken(token) });
    history.replaceState(null, '', addressOf({}));
    return true;
  }
  const [view, search] = location.hash.slice(2).split('?');
  const query = new URLSearchParams(search);
  const before = state.project;
  update({ view: view || 'board', project: query.get('project') ?? '', task: query.get('task') ?? '' });
  return state.project !== before;
}

/** @param {string} text */
function decodeToken(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function follow() {
  if (readAddress()) onNewSource();
}

/** @param {Route} change */
export function navigate(change) {
  if (addressOf(change) !== location.hash) history.pushState(null, '', addressOf(change));
  follow();
}

/** @param {() => void} listener Called now, and whenever the token or the project changes. */
export function followAddress(listener) {
  onNewSource = listener;
  addEventListener('hashchange', follow);
  readAddress();
  listener();
}
