import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, card, chooseAction, notice, openBoard, panel } from './support/browser.js';
import { createProject, write } from './support/project.js';

test('the switcher shows, follows and changes another project', async (t) => {
  const shop = createProject(t);
  const billing = createProject(t, { name: 'billing', home: shop.home });
  shop.add('Cart');
  billing.add('Invoices');
  const { page } = await openBoard(t, shop);
  await button(page, 'Project: shop').click();
  await page.getByRole('menuitemradio', { name: /^billing/ }).click();
  await card(page, 'T0001').getByText('Invoices').waitFor();

  await chooseAction(page, billing.add('Refunds'), 'Enqueue');
  await card(page, 'T0002', 'running').waitFor();
  assert.equal(billing.task('T2').state, 'RUNNING');
  await page.goBack();
  await card(page, 'T0001').getByText('Cart').waitFor();
});

test('dependencies are added, refused in a cycle, drawn and removed', async (t) => {
  const project = createProject(t);
  const [receipt, cart, tax] = ['Receipt', 'Cart', 'Tax', 'Alone'].map((name) => project.add(name));
  project.run('depend', tax, '--on', cart);
  const { page } = await openBoard(t, project);
  await chooseAction(page, cart, 'Depend on…');
  await page.getByLabel('Task that must be done first').fill(tax);
  await button(page, 'Add dependency').click();
  await page.getByRole('dialog').getByText('would make a cycle').waitFor();
  await page.getByLabel('Task that must be done first').fill(receipt);
  await button(page, 'Add dependency').click();

  await page.getByRole('link', { name: 'Graph' }).click();
  await page.locator('.node').nth(2).waitFor();
  const leftToRight = await page
    .locator('.node')
    .evaluateAll((nodes) => nodes.map((node) => [node.title, node.offsetLeft]));
  assert.deepEqual(
    leftToRight.map(([name]) => name),
    ['Receipt', 'Cart', 'Tax'],
  );
  assert.ok(leftToRight[0][1] < leftToRight[1][1] && leftToRight[1][1] < leftToRight[2][1]);
  assert.equal(await page.locator('.edge').count(), 2);

  await page.getByTitle('Tax').click();
  await button(panel(page), `Stop depending on ${cart}`).click();
  await page.getByTitle('Tax').waitFor({ state: 'detached' });
  assert.deepEqual(project.task(tax).dependencies, []);
});

test('documents, schedules and figures show the project, and act on it', async (t) => {
  const project = createProject(t, {
    files: { 'specs/cart.md': '# Cart\n', 'specs/tax.md': '# Tax\n', 'specs/mail.md': '# Mail\n' },
  });
  project.run('approve', project.addInReview('Start', { 'a.txt': 'a\n' }));
  for (const name of ['tax', 'mail']) project.run('docs', 'confirm', `specs/${name}.md`);
  write(project.root, { 'specs/tax.md': '# Tax, revised\n' });
  const { page } = await openBoard(t, project, { at: 'documents' });
  const group = (name) => page.getByRole('region', { name, exact: true });

  await group('Implemented').getByText('specs/mail.md').waitFor();
  await button(group('Out of sync'), 'Confirm').click();
  await group('Implemented').getByText('specs/tax.md').waitFor();
  await button(group('Awaiting implementation'), 'Add a task').click();
  await group('Awaiting implementation').getByRole('link', { name: 'T0002' }).waitFor();

  await page.getByRole('link', { name: 'Schedules' }).click();
  await button(page, 'New schedule').click();
  await page.getByLabel('Name').fill('Tidy');
  await page.getByLabel('Goal').fill('Remove dead code');
  await page.getByLabel('Repeats').selectOption('hourly');
  await page.getByLabel('Hours apart').fill('6');
  await button(page, 'Add schedule').click();
  await page.getByText('Every 6 hours').waitFor();
  await page.locator(`time[datetime="${project.run('schedule', 'list').schedules[0].nextRunAt}"]`).waitFor();
  await button(page, 'Run now').click();
  await page.getByRole('link', { name: 'T0003' }).waitFor();
  await chooseAction(page, 'Tidy', 'Pause');
  await notice(page, 'is paused').waitFor();
  assert.equal(project.run('schedule', 'list').schedules[0].paused, true);

  await page.getByRole('link', { name: 'Figures' }).click();
  assert.equal(await page.getByRole('group', { name: 'Landed' }).locator('strong').textContent(), '1');
  assert.equal(await page.getByRole('img', { name: /landed 1$/ }).count(), 1);
});
