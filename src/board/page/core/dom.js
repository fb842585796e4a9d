// Views describe elements with h(), and render() changes the document only where the description differs from the last
// one. Elements therefore outlive an update, and with them focus, selection and scroll. Strings only become text nodes.

/**
 * Attributes, and also: `key` (identity among siblings), `on…` (a handler), `value` and `checked` (live properties),
 * `style` (an object) and `ref` (called with the element after each render).
 * @typedef {Record<string, any>} Props
 */
/** @typedef {{tag: string, props: Props, children: Child[]}} View */
/** @typedef {View | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {{view: View | string, node: ChildNode, children: Map<string, Drawn>}} Drawn */

const svgTags = new Set(['svg', 'path']);
/** @type {WeakMap<Element, Map<string, Drawn>>} */
const roots = new WeakMap();

/**
 * @param {string} selector A tag, then any classes: `button.primary`.
 * @param {Props} [props]
 * @param {Children} children
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  if (props.class) classes.push(props.class);
  return { tag, props: classes.length > 0 ? { ...props, class: classes.join(' ') } : props, children };
}

/**
 * An absent child keeps its place in the numbering, so that its coming and going leaves its siblings alone.
 * @param {Children} children
 * @param {string} prefix
 * @param {Map<string, View | string>} views
 */
function flatten(children, prefix = '', views = new Map()) {
  children.forEach((child, index) => {
    const place = `${prefix}${index}`;
    if (Array.isArray(child)) flatten(child, `${place}.`, views);
    else if (typeof child === 'object' && child) {
      const key = `${child.tag}:${child.props.key ?? place}`;
      views.set(views.has(key) ? `${key}:${place}` : key, child);
    } else if (child || child === 0) views.set(place, String(child));
  });
  return views;
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function setProp(element, name, value) {
  if (name.startsWith('on')) Reflect.set(element, name, value ?? null);
  else if (name === 'style') for (const key in value) element.style.setProperty(key, value[key]);
  else if (value == null || (value === false && !name.startsWith('aria-'))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : value);
}

const notAttributes = new Set(['key', 'ref', 'value', 'checked']);

/** @param {Drawn} drawn @param {View | string} view @param {(() => void)[]} refs */
function patch(drawn, view, refs) {
  const before = drawn.view;
  drawn.view = view;
  if (typeof view === 'string') {
    if (view !== before) drawn.node.nodeValue = view;
    return;
  }
  const element = /** @type {HTMLElement} */ (drawn.node);
  const old = typeof before === 'string' ? {} : before.props;
  const { props } = view;
  for (const name in { ...old, ...props }) {
    if (props[name] !== old[name] && !notAttributes.has(name)) setProp(element, name, props[name]);
  }
  drawn.children = patchChildren(element, drawn.children, view.children, refs);
  // After the children, since a select can take only the value of an option that it has.
  for (const name of ['value', 'checked']) {
    if (name in props && Reflect.get(element, name) !== props[name]) Reflect.set(element, name, props[name]);
  }
  if (props.ref) refs.push(() => props.ref(element));
}

/** @param {View | string} view */
function createNode(view) {
  if (typeof view === 'string') return document.createTextNode('');
  if (svgTags.has(view.tag)) return document.createElementNS('http://www.w3.org/2000/svg', view.tag);
  return document.createElement(view.tag);
}

/** @param {Element} parent @param {Map<string, Drawn>} before @param {Children} children @param {(() => void)[]} refs */
function patchChildren(parent, before, children, refs) {
  const views = flatten(children);
  for (const [key, drawn] of before) if (!views.has(key)) drawn.node.remove();
  /** @type {Map<string, Drawn>} */
  const after = new Map();
  let next = parent.firstChild;
  for (const [key, view] of views) {
    const drawn = before.get(key) ?? { view: '', node: createNode(view), children: new Map() };
    patch(drawn, view, refs);
    if (drawn.node === next) next = next.nextSibling;
    else parent.insertBefore(drawn.node, next);
    after.set(key, drawn);
  }
  return after;
}

/**
 * Returns a function that gives focus back: to the same element, to the one that now has its `data-focus` name (a card
 * that changed column), or to the region that held it.
 * @param {Element} root
 */
function rememberFocus(root) {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement) || !root.contains(focused)) return () => {};
  const region = focused.closest('[tabindex="-1"]');
  return () => {
    if (document.activeElement !== document.body) return;
    const namesake = focused.dataset.focus && root.querySelector(`[data-focus="${CSS.escape(focused.dataset.focus)}"]`);
    const target = focused.isConnected ? focused : namesake || region;
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  };
}

/** @param {Element} root @param {Children} children */
export function render(root, ...children) {
  const restoreFocus = rememberFocus(root);
  /** @type {(() => void)[]} */
  const refs = [];
  roots.set(root, patchChildren(root, roots.get(root) ?? new Map(), children, refs));
  restoreFocus();
  for (const ref of refs) ref();
}

/** Focuses an element once the pending render has drawn it. @param {string} selector */
export function focusSoon(selector) {
  queueMicrotask(() => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus());
}
