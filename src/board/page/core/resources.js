// A view asks for data with read() as it draws. Whatever was read in the last drawing is kept fresh, and the rest is
// forgotten, so no view subscribes or cleans up.
import { Refusal, request } from './api.js';
import { state, update } from './state.js';

/**
 * @typedef {object} Policy
 * @property {number} [every] Also read this often, in milliseconds: for what changes outside the database.
 * @property {boolean} [costly] It runs Git, so it takes turns with its like and rests between reads.
 * @property {boolean} [fixed] Changes to the project do not call for another read.
 * @property {boolean} [hold] Keep what is shown, and only offer a newer reply.
 */

/** @type {Map<string, Resource<any>>} */
const resources = new Map();
/** @type {Set<Resource<any>>} */
const used = new Set();
let costlyTurn = Promise.resolve();

/** @template T */
export class Resource {
  /** @type {T | undefined} */
  data;
  /** A reply that differs from the held one. @type {T | undefined} */
  newer;
  /** @type {Refusal | undefined} */
  error;
  /** @type {Policy} */
  policy = {};

  #path;
  #text = '';
  #held = false;
  #loading = false;
  #wanted = false;
  #restUntil = 0;
  #timer = 0;
  #life = new AbortController();

  /** @param {string} path */
  constructor(path) {
    this.#path = path;
  }

  get isSettled() {
    return Boolean(this.policy.fixed && this.data);
  }

  /** Reads again once any read in flight, and any rest, is over. */
  refresh() {
    this.#wanted = true;
    if (this.#loading || state.connection !== 'live') return;
    clearTimeout(this.#timer);
    const rest = this.#restUntil - performance.now();
    if (rest > 0) {
      this.#timer = setTimeout(() => this.refresh(), rest);
      return;
    }
    this.#loading = true;
    if (this.policy.costly) costlyTurn = costlyTurn.then(() => this.#load());
    else this.#load();
  }

  refreshNow() {
    this.#restUntil = 0;
    this.refresh();
  }

  acceptNewer() {
    this.data = this.newer ?? this.data;
    this.newer = undefined;
    update();
  }

  forget() {
    clearTimeout(this.#timer);
    this.#life.abort();
  }

  async #load() {
    const began = performance.now();
    const hold = this.policy.hold ?? false;
    this.#wanted = false;
    this.#restUntil = Infinity;
    try {
      const response = await request(this.#path, { signal: this.#life.signal });
      this.#take(await response.text(), hold);
    } catch (failure) {
      if (this.#life.signal.aborted) return;
      this.error = Refusal.from(failure);
      update();
    }
    this.#loading = false;
    const now = performance.now();
    // refreshNow() during the read has cleared the rest.
    if (this.#restUntil > 0) this.#restUntil = this.policy.costly ? now + Math.max(1000, 10 * (now - began)) : 0;
    const again = this.error?.status === 0 ? 2000 : this.policy.every;
    if (this.#wanted) this.refresh();
    else if (again) this.#timer = setTimeout(() => document.hidden || this.refresh(), again);
  }

  /** @param {string} text @param {boolean} hold */
  #take(text, hold) {
    if (text !== this.#text || this.error || (this.newer && !hold)) {
      const reply = JSON.parse(text);
      if (this.#held && hold) this.newer = JSON.stringify(reply) === JSON.stringify(this.data) ? undefined : reply;
      else [this.data, this.newer] = [reply, undefined];
      this.#text = text;
      this.error = undefined;
      update();
    }
    this.#held = hold;
  }
}

/**
 * @template T
 * @param {string} path
 * @param {Policy} [policy]
 * @returns {Resource<T>}
 */
export function read(path, policy = {}) {
  const key = `${state.project} ${path}`;
  const known = resources.get(key);
  const resource = known ?? new Resource(path);
  const isNew = !known || known.policy.hold !== policy.hold || known.policy.every !== policy.every;
  resource.policy = policy;
  resources.set(key, resource);
  used.add(resource);
  if (isNew) resource.refreshNow();
  return resource;
}

/** @template T @param {() => T} draw */
export function trackReads(draw) {
  used.clear();
  const drawn = draw();
  for (const [key, resource] of resources) {
    if (used.has(resource)) continue;
    resource.forget();
    resources.delete(key);
  }
  return drawn;
}

export function refreshAll() {
  for (const resource of resources.values()) if (!resource.isSettled) resource.refresh();
}

/** After the user's own command, even costly reads are due at once. */
export function refreshAllNow() {
  for (const resource of resources.values()) if (!resource.isSettled) resource.refreshNow();
}
