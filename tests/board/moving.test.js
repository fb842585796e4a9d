import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, card, column, notice, openBoard, panel, phone, waitForOrder } from './support/browser.js';
import { createProject } from './support/project.js';

/** T0001 runs in the shared checkout, T0002 to T0004 wait for it, and T0005 is being planned. */
function createQueue(t) {
  const project = createProject(t);
  for (const name of ['One', 'Two', 'Three', 'Four']) project.run('enqueue', project.add(name));
  project.add('Five');
  return project;
}

const queued = (project) =>
  project
    .run('queue')
    .queue.filter(({ state }) => state === 'QUEUED')
    .map(({ taskId }) => taskId);

async function pointNearTop(locator) {
  await locator.waitFor();
  const { x, y, width } = await locator.boundingBox();
  return { x: x + width / 2, y: y + 12 };
}

async function carry(page, from, to) {
  const [start, end] = [await pointNearTop(from), await pointNearTop(to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
}

test('a mouse reorders the queue and makes only valid transitions', async (t) => {
  const project = createQueue(t);
  const { page } = await openBoard(t, project);

  await carry(page, card(page, 'T0004'), card(page, 'T0002'));
  project.add('Arrives during the drag');
  await card(page, 'T0006').waitFor();
  await page.mouse.up();
  await waitForOrder(page, 'queued', ['T0004', 'T0002', 'T0003']);
  assert.equal(await panel(page).count(), 0);

  const before = project.run('log');
  await carry(page, card(page, 'T0005'), column(page, 'done'));
  await page.locator('.column.refuses[data-column="done"]').waitFor();
  await page.mouse.up();
  await page.getByText('T0005 stays where it was.').waitFor();
  assert.deepEqual(project.run('log'), before);

  await carry(page, card(page, 'T0005'), card(page, 'T0002'));
  await page.mouse.up();
  await waitForOrder(page, 'queued', ['T0004', 'T0005', 'T0002', 'T0003']);
  assert.deepEqual(queued(project), ['T0004', 'T0005', 'T0002', 'T0003']);

  await carry(page, card(page, 'T0003'), column(page, 'blocked'));
  await page.mouse.up();
  await page.getByLabel('What is it waiting for?').fill('An API key');
  await button(page, 'Block').click();
  await card(page, 'T0003', 'blocked').getByText('An API key').waitFor();
});

test('the keyboard does the same, aloud, and keeps its focus', async (t) => {
  const project = createQueue(t);
  const { page } = await openBoard(t, project);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const spoken = () => page.locator('[aria-live="assertive"]').textContent();

  await card(page, 'T0005').getByRole('link').focus();
  await press('ArrowRight', 'Space');
  assert.match(await spoken(), /^Picked up T0002/);
  await press('ArrowDown', 'ArrowDown');
  assert.equal(await spoken(), 'Position 3 of 3.');
  await press('Space');
  await waitForOrder(page, 'queued', ['T0003', 'T0004', 'T0002']);

  await press('Space', 'ArrowLeft', 'Escape');
  assert.equal(await spoken(), 'T0002 stays where it was.');
  await press('Space', 'ArrowRight');
  assert.equal(await spoken(), 'Running: Run in a worktree.');
  await press('Space');
  await card(page, 'T0002', 'running').locator(':focus').waitFor();
  assert.equal(project.task('T2').workspaceMode, 'isolated');
});

test('a finger carries a card after resting on it', async (t) => {
  const project = createQueue(t);
  const { page } = await openBoard(t, project, { device: phone });
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const columnTab = (name) => page.locator(`.column-tab[data-column="${name}"]`);
  async function carryByFinger(from, to) {
    const end = await pointNearTop(to);
    await touch('touchStart', await pointNearTop(from));
    await page.locator('.ghost').waitFor();
    await touch('touchMove', end);
    await touch('touchEnd');
  }

  await columnTab('queued').tap();
  await carryByFinger(card(page, 'T0004'), card(page, 'T0002'));
  await waitForOrder(page, 'queued', ['T0004', 'T0002', 'T0003']);
  await carryByFinger(card(page, 'T0002'), columnTab('planning'));
  await notice(page, 'T0002 is now in Planning').waitFor();
  assert.deepEqual(queued(project), ['T0004', 'T0003']);
});
