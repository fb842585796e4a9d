// Requests to the server, with the token and the chosen project.
import { preferences } from './preferences.js';
import { state, update } from './state.js';

export class Refusal extends Error {
  /** @param {{code: string, message: string, hint?: string}} error @param {number} status Zero if there was no reply. */
  constructor({ code, message, hint = '' }, status = 0) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.status = status;
  }

  /** @param {unknown} failure */
  static from(failure) {
    if (failure instanceof Refusal) return failure;
    return new Refusal({
      code: 'UNREACHABLE',
      message: 'The server did not answer.',
      hint: 'Check that `control-room serve` is running.',
    });
  }
}

/** @param {Response} response */
async function readRefusal(response) {
  const body = await response.json().catch(() => null);
  return new Refusal(
    body?.error ?? { code: 'HTTP', message: `The server answered ${response.status}.` },
    response.status,
  );
}

/**
 * Resolves to a successful response, and otherwise throws.
 * @param {string} path After /api/, with any query.
 * @param {{body?: object, signal?: AbortSignal}} [options] A body makes it a POST.
 */
export async function request(path, { body, signal } = {}) {
  const url = new URL(`/api/${path}`, location.origin);
  if (state.project) url.searchParams.set('project', state.project);
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${preferences.token}`, ...(body && { 'Content-Type': 'application/json' }) },
    body: body && JSON.stringify(body),
    cache: 'no-store',
    signal,
  });
  if (response.ok) return response;
  if (response.status === 401) update({ connection: 'signed-out' });
  throw await readRefusal(response);
}
