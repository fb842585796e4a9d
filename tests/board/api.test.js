import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { call, open, post } from './support/http.js';
import { createProject } from './support/project.js';

test('each route returns what its command prints with --json', async (t) => {
  const project = createProject(t, { files: { 'a.txt': 'a\n', 'specs/cart.md': '# Cart\n' } });
  project.run('config', 'set', 'check.unit', 'echo checked');
  project.run('schedule', 'add', 'Nightly', '--every', 'daily@03:00', '--goal', 'Tidy up', '--agent', 'codex');
  project.run('check', project.addInReview('Cart', { 'a.txt': 'b\n' }));
  project.addRunning('Tax', { 'a.txt': 'c\n' });
  project.run('cancel', project.add('Dropped'));
  const server = await project.serve();

  const routes = {
    projects: 'projects',
    status: 'status',
    commands: 'help --all',
    queue: 'queue',
    'queue?all&finished=1': 'queue --all --finished 1',
    inbox: 'inbox',
    overlaps: 'overlaps',
    docs: 'docs',
    schedules: 'schedule list',
    events: 'log',
    'events?limit=2&before=6': 'log --limit 2 --before 6',
    'events?after=2&kind=REGISTERED': 'log --after 2 --kind REGISTERED',
    'events?task=T2': 'log T2',
    'tasks/T1': 'status T1',
    'tasks/T1/events': 'log T1',
    'tasks/T1/diff': 'diff T1',
    'tasks/T1/diff?stat': 'diff T1 --stat',
    'tasks/T1/output': 'log T1 --output',
  };
  for (const [route, command] of Object.entries(routes)) {
    const { status, json } = await call(server, `/api/${route}`);
    assert.deepEqual({ route, status, json }, { route, status: 200, json: project.run(...command.split(' ')) });
  }

  // Time stops counting only when no task is active.
  project.run('cancel', 'T2');
  project.run('approve', 'T1');
  const figures = (await call(server, '/api/telemetry/summary?days=3')).json;
  assert.deepEqual(figures, project.run('telemetry', '--days', '3'));
  assert.equal(figures.landed, 1);
});

test('a refusal is the command’s own, with a status to match', async (t) => {
  const project = createProject(t);
  project.add('Cart');
  const server = await project.serve();
  const cases = [
    [404, await call(server, '/api/tasks/T9'), ['status', 'T9']],
    [409, await post(server, 'resume', { task: 'T1' }), ['resume', 'T1']],
    [400, await post(server, 'add', { name: 'x'.repeat(81) }), ['add', 'x'.repeat(81)]],
  ];
  for (const [status, reply, words] of cases)
    assert.deepEqual([reply.status, reply.json], [status, project.attempt(...words)]);
  assert.equal((await call(server, '/api/nothing')).status, 404);
  assert.equal((await call(server, '/api/queue?project=0123')).json.error.code, 'UNKNOWN_PROJECT');
});

test('a POST takes flags, values and lists, and the stream tells of the change', async (t) => {
  const project = createProject(t);
  const server = await project.serve();
  const stream = await open(server, '/api/stream');
  t.after(() => stream.destroy());
  const reader = createInterface(stream).on('error', () => {});
  const lines = reader[Symbol.asyncIterator]();
  const nextSequence = async () => {
    const { value } = await lines.next();
    return value.startsWith('data: ') ? JSON.parse(value.slice(6)).sequence : nextSequence();
  };
  assert.equal(await nextSequence(), 0);

  const added = await post(server, 'add', { name: '--json', 'done-when': ['One', 'Two'] });
  assert.deepEqual(added.json.task, project.task('T1'));
  assert.equal(added.json.task.semanticName, '--json');
  assert.deepEqual(project.run('status', 'T1').card.doneWhen, ['One', 'Two']);
  assert.equal((await post(server, 'run', { task: 'T1', isolated: true })).json.task.workspaceMode, 'isolated');

  const last = project.run('log').events.at(-1).sequence;
  let heard = 0;
  while (heard < last) heard = await nextSequence();
  assert.equal(heard, last);
  stream.destroy();
});
