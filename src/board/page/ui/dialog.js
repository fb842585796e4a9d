// A form in a dialog. It stays open, with what was typed, until its command succeeds.
/** @import { Child } from '../core/dom.js' */
import { Refusal } from '../core/api.js';
import { h } from '../core/dom.js';
import { update } from '../core/state.js';
import { button, callout } from './controls.js';
import { form } from './fields.js';
import { spinner } from './icons.js';
import { closeOverlay, openOverlay } from './overlay.js';
import { withCode } from './text.js';

/** @param {{title: string, confirm: string, danger?: boolean, body: () => Child, submit: () => Promise<unknown>}} dialog */
export function openDialog({ title, confirm, danger, body, submit }) {
  let busy = false;
  /** @type {Refusal | null} */
  let refusal = null;

  async function run() {
    if (busy) return;
    busy = true;
    refusal = await submit().then(() => null, Refusal.from);
    busy = false;
    if (refusal) update();
    else close();
  }

  const close = openOverlay({
    props: { class: 'dialog', 'aria-label': title },
    draw: () =>
      form(
        'form',
        run,
        h('h2', {}, title),
        body(),
        refusal && h('div', { role: 'alert' }, callout('danger', withCode(`${refusal.message} ${refusal.hint}`))),
        h(
          'footer.buttons',
          {},
          button('Close', closeOverlay),
          h(
            'button.button',
            { class: danger ? 'danger' : 'primary', 'aria-disabled': busy },
            busy && spinner(),
            confirm,
          ),
        ),
      ),
  });
}
