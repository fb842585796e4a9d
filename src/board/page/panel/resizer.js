// The panel's edge, which a pointer or the arrow keys move.
import { h } from '../core/dom.js';
import { preferences, remember } from '../core/preferences.js';

const step = 32;

function axis() {
  return preferences.dock === 'below'
    ? {
        name: 'height',
        size: preferences.height,
        least: 200,
        most: innerHeight - 160,
        grow: 'ArrowUp',
        shrink: 'ArrowDown',
      }
    : {
        name: 'width',
        size: preferences.width,
        least: 380,
        most: innerWidth - 280,
        grow: 'ArrowLeft',
        shrink: 'ArrowRight',
      };
}

/** @param {number} size */
function resize(size) {
  const { name, least, most } = axis();
  remember({ [name]: Math.round(Math.max(least, Math.min(most, size))) });
}

export function resizer() {
  const { name, size, least, most, grow, shrink } = axis();
  return h('div.resizer', {
    role: 'separator',
    tabindex: 0,
    'aria-label': 'Resize the panel',
    'aria-orientation': name === 'width' ? 'vertical' : 'horizontal',
    'aria-valuenow': size,
    'aria-valuemin': least,
    'aria-valuemax': most,
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      event.preventDefault();
      /** @type {Element} */ (event.target).setPointerCapture(event.pointerId);
    },
    onpointermove: (/** @type {PointerEvent} */ event) => {
      if (!(/** @type {Element} */ (event.target).hasPointerCapture(event.pointerId))) return;
      resize(name === 'width' ? innerWidth - event.clientX : innerHeight - event.clientY);
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key === grow || event.key === shrink) resize(size + (event.key === grow ? step : -step));
    },
  });
}
