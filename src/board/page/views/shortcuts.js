import { focusSoon, h } from '../core/dom.js';
import { navigate } from '../core/route.js';
import { state } from '../core/state.js';
import { closePanel } from '../panel/open.js';
import { askForTask } from '../tasks/new-task.js';
import { button, facts } from '../ui/controls.js';
import { closeOverlay, hasOverlay, openOverlay } from '../ui/overlay.js';

const explanations = [
  ['N', 'Add a task'],
  ['/', 'Filter the board'],
  ['← ↑ ↓ →', 'Go from card to card, or carry the one picked up'],
  ['Space', 'Pick a card up, or drop it'],
  ['Enter', 'Open a card'],
  ['Esc', 'Put a card back, or close the panel'],
  ['Ctrl Enter', 'Send what you wrote'],
];

export function showShortcuts() {
  openOverlay({
    props: { class: 'dialog', 'aria-label': 'Keyboard shortcuts' },
    draw: () =>
      h(
        'div',
        {},
        h('h2', {}, 'Keyboard shortcuts'),
        facts(explanations.map(([keys, effect]) => [keys, effect])),
        h('footer.buttons', {}, button('Close', closeOverlay)),
      ),
  });
}

function filterBoard() {
  navigate({ view: 'board' });
  focusSoon('.top-bar .filter input');
}

/** @type {Record<string, (() => unknown) | undefined>} */
const shortcuts = { n: askForTask, '/': filterBoard, '?': showShortcuts, Escape: () => state.task && closePanel() };

export function listenForShortcuts() {
  addEventListener('keydown', (event) => {
    const shortcut = shortcuts[event.key];
    const isTyping = event.target instanceof Element && event.target.matches('input, textarea, select');
    if (
      !shortcut ||
      isTyping ||
      hasOverlay() ||
      event.defaultPrevented ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey
    )
      return;
    event.preventDefault();
    shortcut();
  });
}
