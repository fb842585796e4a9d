import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { call, post } from './support/http.js';
import { createProject } from './support/project.js';

const everything = (project) =>
  ['log', 'queue --all', 'docs', 'schedule list', 'config list'].map((words) => project.run(...words.split(' ')));

test('a stalled or oversized request is dropped while others are served', async (t) => {
  const project = createProject(t);
  const server = await project.serve();
  const stalled = net.connect(server.port, '127.0.0.1').resume();
  const dropped = once(stalled, 'close');
  stalled.write('GET /api/queue HTTP/1.1\r\n');

  assert.equal((await post(server, 'add', { name: 'Large', goal: 'x'.repeat(70_000) })).status, 413);
  assert.equal((await call(server, '/api/queue', { headers: { Padding: 'x'.repeat(9000) } })).status, 431);
  assert.deepEqual((await call(server, '/api/queue?all')).json.others, []);
  await dropped;
  assert.equal((await call(server, '/api/queue')).status, 200);
});

test('it listens on loopback, with a new token each time unless given a long one', async (t) => {
  const project = createProject(t);
  const [first, second] = [await project.serve(), await project.serve()];
  assert.match(first.url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.ok(first.token.length >= 32);
  assert.notEqual(first.token, second.token);
  if (process.platform === 'linux') {
    const port = first.port.toString(16).toUpperCase().padStart(4, '0');
    assert.match(fs.readFileSync('/proc/net/tcp', 'utf8'), new RegExp(` 0100007F:${port} 00000000:0000 0A `));
  }

  const given = await project.serve({ token: 'sixteen-letters!' });
  assert.equal((await call({ ...given, token: 'sixteen-letters!' }, '/api/queue')).status, 200);
  await assert.rejects(project.serve({ token: 'fifteen-letters' }), /16/);
});

test('every API call needs the token, in its header', async (t) => {
  const project = createProject(t);
  const server = await project.serve();
  const before = everything(project);
  for (const Authorization of [
    null,
    'Bearer ',
    `Bearer ${server.token.slice(0, -1)}`,
    `Bearer ${server.token}0`,
    server.token,
  ]) {
    const headers = { Authorization };
    for (const route of ['queue', 'stream', 'projects', 'tasks/T1/diff', `queue?token=${server.token}`]) {
      assert.equal((await call(server, `/api/${route}`, { headers })).status, 401, route);
    }
    assert.equal((await call(server, '/api/commands/add', { headers, body: { name: 'Cart' } })).status, 401);
  }
  assert.deepEqual(everything(project), before);
});

test('the token reaches no log, state file or check', async (t) => {
  const project = createProject(t);
  project.run('config', 'set', 'check.environment', 'env');
  const id = project.addInReview('Cart', { 'a.txt': 'a\n' });
  const token = 'a-token-that-must-stay-secret';
  const server = { ...(await project.serve({ token, options: ['--verbose'] })), token };
  assert.equal((await post(server, 'check', { task: id })).status, 200);
  assert.match(project.run('log', id, '--output').logs[0].text, /^HOME=/m);
  await server.stop();

  const files = fs.readdirSync(project.home, { recursive: true }).map((name) => path.join(project.home, name));
  assert.deepEqual(
    files.filter((file) => fs.lstatSync(file).isFile() && fs.readFileSync(file).includes(token)),
    [],
  );
  assert.ok(!server.stderr().includes(token));
});

test('a foreign Host or Origin is refused, unless the setting names it', async (t) => {
  const project = createProject(t);
  project.run('config', 'set', 'board.host', 'desk.example');
  const server = await project.serve();
  const statusWith = async (headers, route = '/api/queue') => (await call(server, route, { headers })).status;

  assert.equal(await statusWith({ Host: 'other.example' }), 403);
  assert.equal(await statusWith({ Host: 'other.example' }, '/'), 403);
  assert.equal(await statusWith({ Host: 'desk.example.other.example' }), 403);
  for (const Origin of ['https://other.example', 'null', 'http://127.0.0.1:1'])
    assert.equal(await statusWith({ Origin }), 403, Origin);
  assert.equal(await statusWith({ Host: 'desk.example', Origin: 'https://desk.example' }), 200);
  assert.equal(await statusWith({ Host: `localhost:${server.port}` }), 200);
});

test('a GET changes nothing', async (t) => {
  const project = createProject(t, { files: { 'specs/cart.md': '# Cart\n' } });
  project.run('schedule', 'add', 'Nightly', '--every', 'daily@03:00', '--goal', 'Tidy up', '--agent', 'codex');
  const server = await project.serve();
  const before = everything(project);
  assert.equal((await call(server, '/api/commands/add?name=Cart')).status, 405);
  assert.equal((await call(server, '/api/docs?action=confirm&path=specs/cart.md')).status, 400);
  assert.equal((await call(server, '/api/schedules?action=run&name=S1')).status, 400);
  assert.equal(
    (await call(server, '/api/commands/add', { body: '{"name":"Cart"}', headers: { 'Content-Type': 'text/plain' } }))
      .status,
    415,
  );
  assert.deepEqual(everything(project), before);
});

test('no route sets or runs a command of the caller’s choosing', async (t) => {
  const project = createProject(t);
  const task = project.addInReview('Cart', { 'a.txt': 'a\n' });
  const server = await project.serve();
  const before = everything(project);
  assert.equal((await post(server, 'config', { action: 'set', setting: 'check.mine', value: 'true' })).status, 403);
  for (const name of ['init', 'install', 'uninstall', 'clean', 'serve', 'work'])
    assert.equal((await post(server, name, {})).status, 403, name);
  assert.equal(
    (await post(server, 'approve', { task, tree: project.run('diff', task).tree, 'skip-checks': true })).status,
    403,
  );
  assert.equal((await post(server, 'approve', { task })).status, 400);
  for (const option of ['project-root', 'state-root'])
    assert.equal((await post(server, 'add', { name: 'Tax', [option]: project.home })).status, 400);
  assert.ok((await post(server, 'add', { name: 'Tax', goal: 'Tax', agent: 'echo hello' })).json.error);
  assert.deepEqual(everything(project), before);
});

test('the page comes under a strict policy, and nothing else is served', async (t) => {
  const server = await createProject(t).serve();
  const { status, headers } = await call(server, '/', { headers: { Authorization: null } });
  assert.equal(status, 200);
  const policy = headers['content-security-policy'].split('; ');
  for (const rule of [
    "default-src 'none'",
    "script-src 'self'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ]) {
    assert.ok(policy.includes(rule), rule);
  }
  assert.equal(headers['x-content-type-options'], 'nosniff');
  for (const route of ['/README.md', '/../README.md']) assert.equal((await call(server, route)).status, 404, route);
});
