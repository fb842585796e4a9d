import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, card, column, openBoard, watchedPage } from './support/browser.js';
import { createProject } from './support/project.js';

test('the board follows the command line, with waits, checks and conflicts', async (t) => {
  const project = createProject(t);
  project.run('config', 'set', 'check.unit', 'true');
  const { page } = await openBoard(t, project);
  await page.getByText('No tasks yet').waitFor();

  const cart = project.addRunning('Cart', { 'README.md': 'A cart.\n' });
  const tax = project.addRunning('Tax', { 'README.md': 'A tax.\n' });
  const receipt = project.add('Receipt');
  project.run('depend', receipt, '--on', tax);
  project.run('enqueue', receipt);
  project.run('check', cart);
  await card(page, receipt, 'queued').getByText(`Depends on ${tax} (running)`).waitFor();
  await card(page, cart, 'running').getByText('1 check passed').waitFor();
  await card(page, cart).getByText(`Conflicts with ${tax}`).waitFor();

  project.run('approve', cart, '--commit-message', 'Describe the cart');
  await card(page, cart, 'done').waitFor();
  await card(page, tax).getByText('Conflicts with main').waitFor();
});

test('a live update keeps what is typed, the caret and the scroll', async (t) => {
  const project = createProject(t);
  project.runForEach(
    'add',
    Array.from({ length: 40 }, (_, index) => `Plan ${index}`),
  );
  const asking = project.addRunning('Tax');
  project.run('ask', asking);
  const { page } = await openBoard(t, project, { at: `board?task=${asking}` });
  const cards = column(page, 'planning').locator('.cards');
  await card(page, 'T0011').scrollIntoViewIfNeeded();
  await card(page, 'T0001').waitFor();
  await page.getByLabel('Your answer').fill('Round own');
  for (let step = 0; step < 'own'.length; step++) await page.keyboard.press('ArrowLeft');
  const scrolled = await cards.evaluate((list) => list.scrollTop);

  project.run('card', asking, '--goal', 'Set while typing');
  project.addRunning('Newcomer');
  await page.getByText('Set while typing').waitFor();
  await column(page, 'running').getByText('Newcomer').waitFor();
  await page.keyboard.type('d');
  assert.equal(await page.getByLabel('Your answer').inputValue(), 'Round down');
  assert.ok(scrolled > 0);
  assert.equal(await cards.evaluate((list) => list.scrollTop), scrolled);
});

test('it signs in, says when it is cut off, opens offline and catches up', async (t) => {
  const project = createProject(t);
  const first = project.add('Before');
  const token = 'a-token-that-outlives-the-server';
  const server = await project.serve({ token });
  const page = await watchedPage(t);
  await page.goto(server.url);
  await page.getByLabel('Token').fill('a-wrong-token');
  await button(page, 'Sign in').click();
  await page.getByText('has not accepted').waitFor();
  await page.getByLabel('Token').fill(token);
  await button(page, 'Sign in').click();
  await card(page, first).waitFor();

  const session = await page.context().newCDPSession(page);
  assert.deepEqual((await session.send('Page.getAppManifest')).errors, []);
  const cached = await page.evaluate(async () => {
    const cache = await caches.open('page');
    const patience = AbortSignal.timeout(30_000);
    while (!(await cache.match('/main.js')) && !patience.aborted) await new Promise(requestAnimationFrame);
    return (await cache.keys()).map(({ url }) => new URL(url).pathname);
  });
  assert.ok(cached.includes('/main.js'));
  assert.deepEqual(
    cached.filter((path) => path.startsWith('/api/')),
    [],
  );

  await server.stop();
  await page.getByText('What you see may be out of date').waitFor();
  assert.ok(await card(page, first).isVisible());
  await page.reload();
  await page.getByText('The server is out of reach').waitFor();

  const second = project.add('Meanwhile');
  await project.serve({ token, port: server.port });
  await card(page, second).waitFor();
  assert.equal(await page.getByText('Disconnected').count(), 0);
});
