// Sends commands, and knows which are still under way.
/** @import { CommandReply } from './types.js' */
import { Refusal, request } from './api.js';
import { refreshAllNow } from './resources.js';
import { state, update } from './state.js';

/** @typedef {{subject: string, name: string, began: number, connection: AbortController}} Pending */

/** @type {Set<Pending>} */
const pending = new Set();
const mostConnections = 2;

/** @param {unknown} subject */
const keyOf = (subject) => `${state.project} ${subject}`;

/** @param {string} subject A task's ID, or whatever else the command names. @param {string} [name] */
export function isPending(subject, name) {
  return [...pending].some((each) => each.subject === keyOf(subject) && (!name || each.name === name));
}

// Checks can take minutes, and enough of them would use up the browser's six connections. The server finishes a command
// whether or not anyone waits, and its outcome still arrives through the stream.
function stopWaitingForOldest() {
  for (const each of [...pending].slice(0, -mostConnections)) {
    if (performance.now() - each.began > 500) each.connection.abort();
  }
}

/**
 * Throws a Refusal. Resolves to null if the same command is already under way, or the page stopped waiting for it.
 * @param {string} name
 * @param {Record<string, unknown>} options
 * @returns {Promise<CommandReply | null>}
 */
export async function send(name, options) {
  const subject = String(options.task ?? options.name ?? options.path ?? options['from-doc']);
  if (isPending(subject, name)) return null;
  const command = { subject: keyOf(subject), name, began: performance.now(), connection: new AbortController() };
  pending.add(command);
  const patience = setTimeout(stopWaitingForOldest, 600);
  update();
  try {
    const response = await request(`commands/${name}`, { body: options, signal: command.connection.signal });
    return await response.json();
  } catch (failure) {
    if (command.connection.signal.aborted) return null;
    throw Refusal.from(failure);
  } finally {
    clearTimeout(patience);
    pending.delete(command);
    refreshAllNow();
    update();
  }
}
