import { h } from '../core/dom.js';
import { preferences, remember } from '../core/preferences.js';
import { connect } from '../core/stream.js';
import { callout } from '../ui/controls.js';
import { discardDrafts, draft, field, form, textInput } from '../ui/fields.js';
import { withCode } from '../ui/text.js';

function signIn() {
  // The whole address that the server printed will do as well.
  remember({
    token: draft('token')
      .trim()
      .replace(/^.*#token=/, ''),
  });
  discardDrafts('token');
  connect();
}

export function signInView() {
  return h(
    'main.alone',
    { key: 'sign-in' },
    form(
      'form.sign-in',
      signIn,
      h('img', { src: '/icons/icon.svg', alt: '', width: 44, height: 44 }),
      h('h1', {}, 'Sign in to ControlRoom'),
      h(
        'p.muted',
        {},
        withCode('Paste the address that `control-room serve` printed, or the value of `CONTROL_ROOM_TOKEN`.'),
      ),
      preferences.token &&
        h(
          'div',
          { role: 'alert' },
          callout(
            'warning',
            'The server has not accepted this browser’s token. Unless you set one, it makes a new token each time it starts.',
          ),
        ),
      field(
        'Token',
        textInput('token', {
          type: 'password',
          required: true,
          pattern: '[ -~]+',
          autofocus: true,
          autocomplete: 'current-password',
        }),
      ),
      h('button.button.primary', {}, 'Sign in'),
    ),
  );
}
