// Form fields. What is typed is kept here by name, so it outlives the element: a closed dialog, another view, a card that
// left the screen.
/** @import { Child, Props } from '../core/dom.js' */
import { h } from '../core/dom.js';
import { state, update } from '../core/state.js';

/** @type {Map<string, string>} */
const drafts = new Map();

/** @param {string} name */
const keyOf = (name) => `${state.project} ${name}`;

/** @param {string} name */
export const draft = (name, initial = '') => drafts.get(keyOf(name)) ?? initial;

/** @param {string} name @param {string} value */
export function setDraft(name, value) {
  drafts.set(keyOf(name), value);
  update();
}

/** @param {string} prefix */
export function discardDrafts(prefix) {
  for (const key of drafts.keys()) if (key.startsWith(keyOf(prefix))) drafts.delete(key);
  update();
}

/** @param {string} name */
export const draftLines = (name) =>
  draft(name)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** @param {string} name @param {string} [initial] */
function bound(name, initial) {
  const oninput = (/** @type {Event} */ event) => setDraft(name, /** @type {HTMLInputElement} */ (event.target).value);
  return { key: name, value: draft(name, initial), oninput };
}

/** @param {string} name @param {Props} [props] @param {string} [initial] */
export const textInput = (name, props, initial) =>
  h('input.input', { autocomplete: 'off', ...bound(name, initial), ...props });

/** @param {KeyboardEvent} event */
function submitOnControlEnter(event) {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey))
    /** @type {HTMLTextAreaElement} */ (event.target).form?.requestSubmit();
}

/** @param {string} name @param {Props} [props] */
export const textArea = (name, props) =>
  h('textarea.input', { rows: 3, onkeydown: submitOnControlEnter, ...bound(name), ...props });

/** @param {string} name @param {[string, string][]} choices The first is the default. */
export function select(name, choices) {
  return h(
    'select.input',
    bound(name, choices[0]?.[0]),
    choices.map(([value, text]) => h('option', { key: value, value }, text)),
  );
}

/** @param {string} name @param {string} label */
export function checkbox(name, label) {
  const onchange = () => setDraft(name, draft(name) ? '' : 'on');
  return h('label.checkbox', {}, h('input', { type: 'checkbox', checked: draft(name) !== '', onchange }), label);
}

/** @param {string} label @param {Child} control @param {string} [hint] */
export function field(label, control, hint) {
  return h('label.field', {}, h('span.field-label', {}, label, hint && h('span.field-hint', {}, hint)), control);
}

/** @param {string} selector @param {() => unknown} submit @param {Child[]} children */
export function form(selector, submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return h(selector, { key: selector, onsubmit }, children);
}
