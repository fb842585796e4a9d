// A menu under its button, or on a phone a sheet at the bottom.
/** @import { IconName } from './icons.js' */
import { h } from '../core/dom.js';
import { icon } from './icons.js';
import { closeOverlay, openOverlay } from './overlay.js';

/** @typedef {{label: string, act: () => unknown, icon?: IconName, detail?: string, chosen?: boolean, danger?: boolean}} MenuItem */

const margin = 8;

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const items = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll('button')];
  const at = items.findIndex((item) => item === document.activeElement);
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  items.at(next % items.length)?.focus();
}

/** @param {MenuItem} item */
function menuItem({ label, act, icon: name, detail, chosen, danger }) {
  const onclick = () => {
    closeOverlay();
    act();
  };
  const role = chosen === undefined ? 'menuitem' : 'menuitemradio';
  return h(
    'button.menu-item',
    { key: label + detail, role, 'aria-checked': chosen, 'data-tone': danger && 'danger', onclick },
    name && icon(name),
    h('span.menu-label', {}, label, detail && h('small', {}, detail)),
    chosen && icon('check', 'accent'),
  );
}

/** @param {Event} event From the button that opens it. @param {string} title @param {() => MenuItem[][]} groups */
export function openMenu(event, title, groups) {
  const anchor = /** @type {HTMLElement} */ (event.currentTarget).getBoundingClientRect();
  openOverlay({
    props: { class: 'menu', 'aria-label': title },
    draw: () =>
      h(
        'div',
        { role: 'menu', 'aria-label': title, onkeydown: moveFocus },
        h('p.menu-title', { 'aria-hidden': true }, title),
        groups().map((items) => items.length > 0 && h('div.menu-group', { role: 'group' }, items.map(menuItem))),
      ),
    place: ({ style, offsetWidth, offsetHeight }) => {
      const left = anchor.left + offsetWidth + margin > innerWidth ? anchor.right - offsetWidth : anchor.left;
      style.setProperty('--left', `${Math.max(margin, left)}px`);
      style.setProperty(
        '--top',
        `${Math.max(margin, Math.min(anchor.bottom + 4, innerHeight - offsetHeight - margin))}px`,
      );
    },
  });
}
