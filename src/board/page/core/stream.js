// Holds the event stream open, and has everything on screen read again whenever the project changes.
import { Refusal, request } from './api.js';
import { preferences } from './preferences.js';
import { refreshAll } from './resources.js';
import { state, update } from './state.js';

// The server sends a comment every 15 s, so a longer silence is a dead connection.
const longestSilence = 40_000;
const firstRetry = 250;
const slowestRetry = 5000;

let current = new AbortController();
let retryTimer = 0;
let retryDelay = firstRetry;

/** @param {AbortController} connection */
async function listen(connection) {
  const watch = () => setTimeout(() => connection.abort(), longestSilence);
  let watchdog = watch();
  try {
    const response = await request('stream', { signal: connection.signal });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = '';
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
      clearTimeout(watchdog);
      watchdog = watch();
      const lines = (unfinished + chunk.value).split('\n');
      unfinished = lines.pop() ?? '';
      if (!lines.some((line) => line.startsWith('data:'))) continue;
      retryDelay = firstRetry;
      if (state.connection !== 'live') update({ connection: 'live' });
      refreshAll();
    }
  } finally {
    clearTimeout(watchdog);
  }
}

function hangUp() {
  clearTimeout(retryTimer);
  current.abort();
  current = new AbortController();
}

export async function connect() {
  hangUp();
  if (!preferences.token) return update({ connection: 'signed-out' });
  const connection = current;
  const refusal = await listen(connection).then(() => null, Refusal.from);
  if (connection !== current || refusal?.status === 401) return;
  if (refusal && refusal.status >= 400 && refusal.status < 500) {
    return update({ connection: 'refused', refusal: `${refusal.message} ${refusal.hint}` });
  }
  update({ connection: 'disconnected' });
  retryTimer = setTimeout(connect, retryDelay);
  retryDelay = Math.min(2 * retryDelay, slowestRetry);
}

// A browser allows six connections to a server across all its tabs, so a hidden tab gives its own back.
document.addEventListener('visibilitychange', () => (document.hidden ? hangUp() : connect()));
addEventListener('online', connect);
