// The top bar's two menus: projects, and this browser's settings.
/** @import { Project } from '../core/types.js' */
import { h } from '../core/dom.js';
import { preferences, remember } from '../core/preferences.js';
import { readProjects, readStatus } from '../core/queries.js';
import { navigate } from '../core/route.js';
import { connect } from '../core/stream.js';
import { iconButton } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { openMenu } from '../ui/menu.js';
import { inWords } from '../ui/text.js';
import { showShortcuts } from './shortcuts.js';

export const projectName = () => readStatus().data?.projectRoot.split('/').at(-1) ?? 'ControlRoom';

/** @param {Project} project */
function projectItem({ projectId, name, projectRoot, stateCounts }) {
  return {
    label: stateCounts.REVIEW > 0 ? `${name} · ${stateCounts.REVIEW} to review` : name,
    detail: projectRoot,
    chosen: projectId === readStatus().data?.projectId,
    act: () => navigate({ project: projectId, task: '' }),
  };
}

export function projectSwitcher() {
  const projects = readProjects();
  const onclick = (/** @type {Event} */ event) => {
    projects.refreshNow();
    openMenu(event, 'Projects', () => [readProjects().data?.projects.map(projectItem) ?? []]);
  };
  return h(
    'button.project',
    { 'aria-haspopup': 'menu', 'aria-label': `Project: ${projectName()}`, onclick },
    h('img', { src: '/icons/icon.svg', alt: '', width: 22, height: 22 }),
    h('span.clipped', {}, projectName()),
    icon('down'),
  );
}

function signOut() {
  remember({ token: '' });
  connect();
}

export function settingsButton() {
  const open = (/** @type {Event} */ event) =>
    openMenu(event, 'Settings', () => [
      ['system', 'light', 'dark'].map((theme) => ({
        label: `${inWords(theme)} theme`,
        chosen: preferences.theme === theme,
        act: () => remember({ theme }),
      })),
      [
        { label: 'Keyboard shortcuts', act: showShortcuts },
        { label: 'Sign out', act: signOut },
      ],
    ]);
  return iconButton('settings', 'Settings', open, { 'aria-haspopup': 'menu' });
}
