// Registers the service worker that makes the page an installable app.

/** @typedef {{createScriptURL(address: string): string}} Policy */
/** @typedef {{createPolicy(name: string, rules: Policy): Policy}} TrustedTypes */

// The worker fetches every file again, which must not compete with the first drawing.
const delay = 1500;

async function register() {
  /** @type {Policy} */
  const rules = { createScriptURL: () => '/worker.js' };
  const trustedTypes = /** @type {TrustedTypes | undefined} */ (Reflect.get(window, 'trustedTypes'));
  const policy = trustedTypes?.createPolicy('worker', rules) ?? rules;
  await navigator.serviceWorker.register(policy.createScriptURL(''));
  const loaded = performance.getEntriesByType('resource').map((entry) => entry.name);
  const { active } = await navigator.serviceWorker.ready;
  active?.postMessage([...new Set([`${location.origin}/`, ...loaded])]);
}

export function installWorker() {
  // Browsers offer workers only over HTTPS and on loopback.
  if (!('serviceWorker' in navigator)) return;
  setTimeout(() => register().catch((error) => console.warn('The page will not open offline.', error)), delay);
}
