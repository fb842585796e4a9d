import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, card, openBoard, panel, showTab } from './support/browser.js';
import { createProject } from './support/project.js';

test('the panel docks, resizes, maximizes and remembers', async (t) => {
  const project = createProject(t);
  const id = project.add('Cart');
  const { page } = await openBoard(t, project);
  const box = () => panel(page).boundingBox();

  await card(page, id).click();
  await page.mouse.move((await box()).x, 400);
  await page.mouse.down();
  await page.mouse.move(740, 400);
  await page.mouse.up();
  assert.equal((await box()).width, 700);

  await button(page, 'Dock below').click();
  const { height } = await box();
  await page.getByRole('separator').press('ArrowUp');
  const below = await box();
  assert.ok(below.height > height);
  assert.equal(below.width, 1440);
  await showTab(page, 'Timeline');
  await button(page, 'Maximize').click();

  await page.reload();
  await panel(page).getByText('Added').waitFor();
  assert.ok(await page.getByRole('main').isHidden());
  await button(page, 'Restore').click();
  assert.deepEqual(await box(), below);
  await button(page, 'Dock right').click();
  assert.equal((await box()).width, 700);

  await page.keyboard.press('Escape');
  await card(page, id).locator(':focus').waitFor();
  assert.equal(await panel(page).count(), 0);
});

test('it shows the model with its changes, the decisions and the scope', async (t) => {
  const project = createProject(t);
  const id = project.addRunning('Cart', { 'stray.txt': 'stray\n' });
  const fields = [
    'current-state',
    'desired-outcome',
    'approach',
    'affected-areas',
    'invariants',
    'non-goals',
    'verification',
  ];
  project.run('card', id, '--allow', 'src/**');
  project.run('model', id, ...fields.flatMap((name) => [`--${name}`, `First ${name}`]));
  project.run('model', id, '--approach', 'A second thought');
  project.run(
    'decide',
    id,
    '--decision',
    'Use one table',
    '--rationale',
    'Simpler',
    '--confidence',
    'low',
    '--impact',
    'high',
    '--evidence',
    'schema.sql',
  );
  project.run('review', id);
  const { page } = await openBoard(t, project, { at: `board?task=${id}` });

  await panel(page).getByText('Goes outside its scope: stray.txt').waitFor();
  await showTab(page, 'Model');
  assert.match(
    await panel(page).locator('.section', { hasText: 'Changed' }).textContent(),
    /^Approach.*A second thought.*First approach$/,
  );
  await showTab(page, 'Decisions');
  assert.match(await panel(page).getByRole('article').textContent(), /Low confidence.*Use one table.*Simpler/);
});
