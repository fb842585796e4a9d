// The small pieces that every view is made of.
/** @import { Child, Children, Props } from '../core/dom.js' */
/** @import { Resource } from '../core/resources.js' */
/** @import { IconName } from './icons.js' */
import { h } from '../core/dom.js';
import { state } from '../core/state.js';
import { icon, spinner } from './icons.js';
import { withCode } from './text.js';

/**
 * A busy button keeps its focus, which a disabled one would lose.
 * @param {Child} label
 * @param {(event: MouseEvent) => unknown} act
 * @param {Props & {busy?: boolean}} [props]
 */
export function button(label, act, { busy, ...props } = {}) {
  // The first click may have brought another task's button under the pointer.
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (!busy && event.detail < 2) act(event);
  };
  return h(
    'button.button',
    { type: 'button', 'aria-disabled': busy || null, onclick, ...props },
    busy && spinner(),
    label,
  );
}

/** @param {IconName} name @param {string} label @param {(event: MouseEvent) => unknown} onclick @param {Props} [props] */
export function iconButton(name, label, onclick, props = {}) {
  return h('button.icon-button', { type: 'button', 'aria-label': label, title: label, onclick, ...props }, icon(name));
}

/** @param {string} tone @param {Children} children */
export const badge = (tone, ...children) => h('span.badge', { 'data-tone': tone }, children);

/** @param {'warning' | 'danger'} tone @param {Child} text @param {Child} [action] */
export function callout(tone, text, action) {
  return h('div.callout', { 'data-tone': tone }, icon('warning'), h('div.callout-text', {}, text), action);
}

/**
 * @template {string | number} T
 * @param {string} label
 * @param {[T, string][]} choices
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function segments(label, choices, chosen, choose) {
  return h(
    'div.segments',
    { role: 'group', 'aria-label': label },
    choices.map(([value, text]) =>
      h('button', { key: value, type: 'button', 'aria-pressed': value === chosen, onclick: () => choose(value) }, text),
    ),
  );
}

/** @param {Child} title @param {Children} children */
export const section = (title, ...children) => h('section.section', {}, h('h3', {}, title), children);

/** Leaves out the rows that have nothing to say. @param {[string, Child][]} rows */
export function facts(rows) {
  return h(
    'dl.facts',
    {},
    rows.map(([term, value]) => !!value && [h('dt', {}, term), h('dd', {}, value)]),
  );
}

/** @param {IconName} name @param {string} title @param {string} text @param {Child} [action] */
export function emptyState(name, title, text, action) {
  return h(
    'div.empty',
    { key: title },
    h('div.empty-icon', {}, icon(name)),
    h('h2', {}, title),
    h('p', {}, withCode(text)),
    action,
  );
}

const loadingState = () => h('div.empty.loading', { key: 'loading', role: 'status' }, spinner(), 'Loading…');

/**
 * Draws a resource's data, or says why there is none.
 * @template T
 * @param {Resource<T>} resource
 * @param {(data: T) => Child} draw
 * @returns {Child}
 */
export function whenLoaded(resource, draw) {
  const { data, error } = resource;
  if (data) return draw(data);
  if (state.connection === 'disconnected')
    return emptyState(
      'warning',
      'The server is out of reach',
      'Check that `control-room serve` is running. This page reconnects by itself.',
    );
  if (!error) return loadingState();
  return emptyState(
    'warning',
    error.message,
    error.hint,
    button('Try again', () => resource.refreshNow()),
  );
}

/** @param {string} title @param {string} subtitle @param {Child} tools @param {Children} children */
export function page(title, subtitle, tools, ...children) {
  return h(
    'div.page',
    { key: title },
    h(
      'div.page-content',
      {},
      h('header.page-header', {}, h('div', {}, h('h1', {}, title), h('p.muted', {}, subtitle)), tools),
      children,
    ),
  );
}
