// The task panel's frame: its heading, its tabs, and whatever the task needs from the user.
/** @import { Child } from '../core/dom.js' */
/** @import { TaskDetail } from '../core/types.js' */
import { focusSoon, h } from '../core/dom.js';
import { preferences, remember } from '../core/preferences.js';
import { readTask } from '../core/queries.js';
import { state } from '../core/state.js';
import { openTaskMenu } from '../tasks/actions.js';
import { stateBadge } from '../tasks/marks.js';
import { needControls, needOf, needText } from '../tasks/needs.js';
import { iconButton, whenLoaded } from '../ui/controls.js';
import { changesTab } from './changes.js';
import { logsTab } from './logs.js';
import { closePanel } from './open.js';
import { overviewTab } from './overview.js';
import { decisionsTab, modelTab } from './reasoning.js';
import { resizer } from './resizer.js';
import { timelineTab } from './timeline.js';

/** @type {{id: string, name: string, draw: (detail: TaskDetail) => Child}[]} */
const tabs = [
  { id: 'overview', name: 'Overview', draw: overviewTab },
  { id: 'changes', name: 'Changes', draw: changesTab },
  { id: 'model', name: 'Model', draw: modelTab },
  { id: 'decisions', name: 'Decisions', draw: decisionsTab },
  { id: 'logs', name: 'Logs', draw: logsTab },
  { id: 'timeline', name: 'Timeline', draw: timelineTab },
];

/** @type {WeakSet<HTMLElement>} */
const opened = new WeakSet();

/** @param {HTMLElement} panel */
function onOpening(panel) {
  if (opened.has(panel)) return;
  opened.add(panel);
  panel.focus({ preventScroll: true });
  // The panel may have taken the room in which its card stood.
  document.querySelector('main .open')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** @param {number} chosen */
function tabList(chosen) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    remember({ tab: tabs.at((chosen + step) % tabs.length)?.id });
    focusSoon('.tab[aria-selected="true"]');
  };
  return h(
    'div.tabs',
    { role: 'tablist', 'aria-label': 'About this task', onkeydown },
    tabs.map(({ id, name }, index) =>
      h(
        'button.tab',
        {
          role: 'tab',
          'aria-selected': index === chosen,
          tabindex: index === chosen ? 0 : -1,
          onclick: () => remember({ tab: id }),
        },
        name,
      ),
    ),
  );
}

function frameButtons() {
  const { dock, maximized } = preferences;
  const other = dock === 'below' ? 'right' : 'below';
  return [
    iconButton(
      other === 'right' ? 'dockRight' : 'dockBelow',
      `Dock ${other}`,
      () => remember({ dock: other, maximized: false }),
      { class: 'desk-only' },
    ),
    iconButton(
      maximized ? 'restore' : 'maximize',
      maximized ? 'Restore' : 'Maximize',
      () => remember({ maximized: !maximized }),
      { class: 'desk-only' },
    ),
    iconButton('close', 'Close the panel', closePanel),
  ];
}

export function taskPanel() {
  const detail = readTask(state.task);
  const task = detail.data?.task;
  const need = task && needOf(task);
  const chosen = Math.max(
    0,
    tabs.findIndex(({ id }) => id === preferences.tab),
  );
  const tab = tabs[chosen];
  const style = { '--width': `${preferences.width}px`, '--height': `${preferences.height}px` };
  return h(
    'aside.panel',
    { key: state.task, tabindex: -1, 'aria-label': `Task ${state.task}`, style, ref: onOpening },
    !preferences.maximized && resizer(),
    h(
      'header.panel-header',
      {},
      h('div.panel-identity', {}, h('span.task-id', {}, state.task), task && stateBadge(task)),
      h('h2', { dir: 'auto' }, task?.semanticName),
      h(
        'div.panel-tools',
        {},
        task && iconButton('more', 'Task actions', (event) => openTaskMenu(event, task), { 'aria-haspopup': 'menu' }),
        frameButtons(),
      ),
    ),
    tabList(chosen),
    h(
      'div.panel-body',
      { key: tab.id, class: `${tab.id}-tab`, role: 'tabpanel', 'aria-label': tab.name },
      whenLoaded(detail, tab.draw),
    ),
    need &&
      h(
        'footer.panel-footer',
        {},
        need.need !== 'review' && h('div.panel-need', {}, needText(need)),
        needControls(need),
      ),
  );
}
