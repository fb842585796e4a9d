// Plain HTTP to a test's own server. fetch would not let a test choose its Host and Origin.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

/** A header given as null is left out. */
export async function open(server, path, { body, method = body === undefined ? 'GET' : 'POST', headers } = {}) {
  const all = { Authorization: `Bearer ${server.token}`, 'Content-Type': 'application/json', ...headers };
  const request = http.request({
    host: '127.0.0.1',
    port: server.port,
    path,
    method,
    agent: false,
    headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)),
  });
  request.end(typeof body === 'object' ? JSON.stringify(body) : body);
  return (await once(request, 'response'))[0];
}

export async function call(server, path, options) {
  const response = await open(server, path, options);
  const content = await text(response);
  const isJson = response.headers['content-type']?.startsWith('application/json');
  return {
    status: response.statusCode,
    headers: response.headers,
    text: content,
    json: isJson ? JSON.parse(content) : undefined,
  };
}

export const post = (server, command, body) => call(server, `/api/commands/${command}`, { body });
