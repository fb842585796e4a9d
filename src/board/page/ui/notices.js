// Tells the user what came of an action: on screen, and to a screen reader.
/** @import { CommandReply } from '../core/types.js' */
import { Refusal } from '../core/api.js';
import { send } from '../core/commands.js';
import { h } from '../core/dom.js';
import { update } from '../core/state.js';
import { iconButton } from './controls.js';
import { icon } from './icons.js';
import { withCode } from './text.js';

/** @typedef {{id: number, tone: 'done' | 'warning' | 'danger', text: string, hint: string, task: unknown}} Notice */

/** @type {Notice[]} */
let notices = [];
let lastId = 0;
let announcement = '';

/** Speaks without showing. @param {string} text */
export function announce(text) {
  announcement = text;
  update();
}

/** @param {number} id */
function dismiss(id) {
  notices = notices.filter((notice) => notice.id !== id);
  update();
}

/**
 * Good news replaces what came before, and leaves by itself. Bad news waits to be read.
 * @param {Notice['tone']} tone
 * @param {string} text
 * @param {unknown} [task] The next command for this task takes the notice away.
 */
export function notify(tone, text, hint = '', task) {
  const id = ++lastId;
  const kept = notices.filter((notice) => notice.tone !== 'done' && notice.text !== text);
  notices = [...kept.slice(-2), { id, tone, text, hint, task }];
  if (tone === 'done') setTimeout(dismiss, 4000, id);
  update();
}

/**
 * Sends a command and reports how it went. Resolves to null unless it is known to have succeeded.
 * @param {string} name
 * @param {Record<string, unknown>} options
 * @param {string | ((reply: CommandReply) => string)} [success]
 */
export async function perform(name, options, success) {
  notices = notices.filter(({ task }) => !task || task !== options.task);
  try {
    const reply = await send(name, options);
    if (reply && success) notify('done', typeof success === 'string' ? success : success(reply));
    for (const warning of reply?.warnings ?? []) notify('warning', warning);
    return reply;
  } catch (failure) {
    const { code, message, hint } = Refusal.from(failure);
    if (code === 'STALE_APPROVAL')
      notify(
        'danger',
        `${options.task} was not approved.`,
        'Its files have changed since you were shown them.',
        options.task,
      );
    else notify(code === 'BUSY' ? 'warning' : 'danger', message, hint, options.task);
    return null;
  }
}

export function noticeArea() {
  return [
    h(
      'div.notices',
      { role: 'log', 'aria-label': 'Notices' },
      notices.map(({ id, tone, text, hint }) =>
        h(
          'div.notice',
          { key: id, class: tone === 'done' && 'passing', role: tone === 'danger' ? 'alert' : null },
          icon(tone === 'done' ? 'done' : 'warning', tone),
          h('div.notice-text', {}, h('p', {}, withCode(text)), hint && h('p.muted', {}, withCode(hint))),
          tone !== 'done' && iconButton('close', 'Dismiss', () => dismiss(id)),
        ),
      ),
    ),
    h('div.spoken', { id: 'announcement', 'aria-live': 'assertive', 'aria-atomic': true }, announcement),
  ];
}
