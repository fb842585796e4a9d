// What this browser remembers between visits.
import { update } from './state.js';

const storageKey = 'control-room';
const defaults = {
  token: '',
  theme: 'system',
  dock: 'right',
  width: 560,
  height: 400,
  maximized: false,
  tab: 'overview',
};

/** @returns {Partial<typeof defaults>} */
function load() {
  try {
    const stored = Object.entries(JSON.parse(localStorage.getItem(storageKey) ?? '{}'));
    return Object.fromEntries(stored.filter(([name, value]) => typeof value === typeof Reflect.get(defaults, name)));
  } catch {
    return {};
  }
}

export const preferences = { ...defaults, ...load() };

/** @param {Partial<typeof defaults>} change */
export function remember(change) {
  Object.assign(preferences, change);
  update();
  try {
    // Only the change is written, since another tab may have stored a newer token.
    localStorage.setItem(storageKey, JSON.stringify({ ...load(), ...change }));
  } catch {
    // With storage turned off, preferences last as long as the page.
  }
}
