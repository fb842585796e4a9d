// What surrounds every view: the bars, the panel, and the state of the connection.
/** @import { Child } from '../core/dom.js' */
/** @import { IconName } from '../ui/icons.js' */
import { boardView, filterBox } from '../board/board.js';
import { h } from '../core/dom.js';
import { preferences } from '../core/preferences.js';
import { readInbox, readQueue } from '../core/queries.js';
import { addressOf, navigate } from '../core/route.js';
import { state } from '../core/state.js';
import { connect } from '../core/stream.js';
import { taskPanel } from '../panel/panel.js';
import { askForTask } from '../tasks/new-task.js';
import { button, emptyState } from '../ui/controls.js';
import { icon, spinner } from '../ui/icons.js';
import { noticeArea } from '../ui/notices.js';
import { overlayLayer } from '../ui/overlay.js';
import { documentsView } from './documents.js';
import { figuresView } from './figures.js';
import { graphView } from './graph.js';
import { inboxView } from './inbox.js';
import { projectName, projectSwitcher, settingsButton } from './menus.js';
import { schedulesView } from './schedules.js';
import { signInView } from './sign-in.js';

/** @type {{id: string, name: string, icon: IconName, draw: () => Child}[]} */
const views = [
  { id: 'board', name: 'Board', icon: 'board', draw: boardView },
  { id: 'inbox', name: 'Inbox', icon: 'inbox', draw: inboxView },
  { id: 'graph', name: 'Graph', icon: 'graph', draw: graphView },
  { id: 'documents', name: 'Docs', icon: 'document', draw: documentsView },
  { id: 'schedules', name: 'Schedules', icon: 'clock', draw: schedulesView },
  { id: 'figures', name: 'Figures', icon: 'figures', draw: figuresView },
];

/** @param {string} current @param {number} waiting */
function navigation(current, waiting) {
  return h(
    'nav.navigation',
    { 'aria-label': 'Views' },
    views.map(({ id, name, icon: iconName }) =>
      h(
        'a',
        { href: addressOf({ view: id, task: '' }), 'aria-current': id === current ? 'page' : null },
        icon(iconName),
        h('span.navigation-name', {}, name),
        id === 'inbox' && waiting > 0 && h('span.waiting', {}, waiting),
      ),
    ),
  );
}

function refusedView() {
  const back = state.project
    ? button('Open the default project', () => navigate({ project: '', task: '' }))
    : button('Try again', connect);
  return emptyState('warning', 'The server refused', state.refusal, back);
}

function disconnectedBanner() {
  return h(
    'div.banner',
    { role: 'alert', 'data-tone': 'warning' },
    spinner(),
    h(
      'p',
      {},
      h('strong', {}, 'Disconnected. '),
      readQueue().data ? 'What you see may be out of date.' : 'Trying again.',
    ),
    button('Retry now', connect),
  );
}

export function shell() {
  document.documentElement.dataset.theme = preferences.theme;
  if (state.connection === 'signed-out') {
    document.title = 'Sign in · ControlRoom';
    return signInView();
  }
  if (state.connection === 'refused') return h('main.alone', { key: 'refused' }, refusedView());

  // Handlers in every view rely on the queue, so it is always kept.
  readQueue();
  const view = views.find(({ id }) => id === state.view) ?? views[0];
  const waiting = readInbox().data?.inbox.length ?? 0;
  const hasPanel = state.task !== '';
  document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${view.name} · ${projectName()}`;
  return h(
    'div.shell',
    { key: 'shell', 'data-connection': state.connection },
    h(
      'header.top-bar',
      {},
      projectSwitcher(),
      navigation(view.id, waiting),
      h(
        'div.top-tools',
        {},
        view.id === 'board' && filterBox(),
        settingsButton(),
        button([icon('plus'), 'New task'], askForTask, { class: 'primary', 'aria-keyshortcuts': 'N' }),
      ),
    ),
    state.connection === 'disconnected' && disconnectedBanner(),
    h(
      'div.workspace',
      { 'data-dock': hasPanel && (preferences.maximized ? 'maximized' : preferences.dock) },
      h('main', { key: state.project, tabindex: -1 }, view.draw()),
      hasPanel && taskPanel(),
    ),
    noticeArea(),
    overlayLayer(),
  );
}
