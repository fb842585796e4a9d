// The one modal layer, which dialogs and menus share. The browser traps focus in it, and gives focus back afterwards.
/** @import { Child, Props } from '../core/dom.js' */
import { h } from '../core/dom.js';
import { update } from '../core/state.js';

/** @typedef {{props: Props, draw: () => Child, place?: (element: HTMLElement) => void}} Overlay */

/** @type {(Overlay & {id: number}) | null} */
let current = null;
let lastId = 0;

export const hasOverlay = () => current !== null;

export function closeOverlay() {
  current = null;
  document.querySelector('dialog')?.close();
  update();
}

/** Returns a function that closes it, unless another has taken its place. @param {Overlay} overlay */
export function openOverlay(overlay) {
  closeOverlay();
  const id = ++lastId;
  current = { ...overlay, id };
  return () => current?.id === id && closeOverlay();
}

export function overlayLayer() {
  if (!current) return null;
  const { id, props, draw, place } = current;
  let pressedOutside = false;
  return h(
    'dialog',
    {
      ...props,
      key: id,
      ref: (/** @type {HTMLDialogElement} */ element) => {
        if (!element.open) element.showModal();
        place?.(element);
      },
      oncancel: closeOverlay,
      // A selection dragged out of a field also ends in a click on the backdrop.
      onpointerdown: (/** @type {Event} */ event) => void (pressedOutside = event.target === event.currentTarget),
      onclick: () => void (pressedOutside && closeOverlay()),
    },
    draw(),
  );
}
