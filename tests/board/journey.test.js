import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, card, chooseAction, desktop, notice, openBoard, panel, phone, showTab } from './support/browser.js';
import { createProject } from './support/project.js';

for (const [name, device] of Object.entries({ desktop, phone })) {
  test(`a task goes from added to landed on a ${name}`, async (t) => {
    const project = createProject(t);
    project.run('config', 'set', 'check.unit', 'echo all green');
    const { page } = await openBoard(t, project, { device });
    const showColumn = (column) => device === phone && page.locator(`.column-tab[data-column="${column}"]`).tap();
    assert.ok(!page.url().includes('token'));

    await button(page, 'Add the first task').click();
    await page.getByLabel('Name').fill('Audit log');
    await page.getByLabel('Goal').fill('Record role changes');
    await page.getByLabel('Done when').fill('Grants are logged\nRevocations are logged');
    await button(page, 'Add task').click();
    await chooseAction(page, 'T0001', 'Enqueue');
    await showColumn('running');
    await card(page, 'T0001', 'running').waitFor();
    assert.deepEqual(project.run('status', 'T1').card.doneWhen, ['Grants are logged', 'Revocations are logged']);

    project.edit('T1', { 'audit.js': 'record(change);\n' });
    await chooseAction(page, 'T0001', 'Send to review');
    await page.getByRole('link', { name: 'Inbox' }).click();
    await page.getByRole('button', { name: 'audit.js' }).click();
    await panel(page).locator('.diff-line.added', { hasText: 'record(change);' }).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width);

    await panel(page).getByLabel('Commit message').fill('Record every role change');
    await button(panel(page), 'Approve').click();
    await notice(page, 'T0001 landed on main').waitFor();
    assert.equal(project.git('log', '-1', '--format=%s', 'main'), 'Record every role change');
    assert.equal(project.git('show', 'main:audit.js'), 'record(change);');
    assert.equal(project.run('status', 'T1').landings[0].approvedBy.channel, 'board');

    await showTab(page, 'Logs');
    await panel(page).getByText('all green').waitFor();
    await button(page, 'Close the panel').click();
    await page.getByText('Nothing needs you').waitFor();
    await page.getByRole('link', { name: 'Board' }).click();
    await showColumn('done');
    await card(page, 'T0001', 'done')
      .getByText(project.git('rev-parse', '--short=7', 'main'))
      .waitFor();
  });
}

test('an agent’s task is added, followed live and brought to review', async (t) => {
  const project = createProject(t);
  const gate = project.gate('agent');
  project.run('config', 'set', 'agent.scribe', `echo Reading; ${gate.wait}; echo Writing; echo note > note.txt`);
  const { page } = await openBoard(t, project, { options: ['--work'] });
  await page.keyboard.press('n');
  await page.getByLabel('Name').fill('Notes');
  await page.getByLabel('Goal').fill('Write a note');
  await page.getByLabel('Worker').selectOption('scribe');
  await page.getByLabel('Enqueue it now').check();
  await button(page, 'Add task').click();

  await card(page, 'T0001', 'running').click();
  await showTab(page, 'Logs');
  await page.locator('.log', { hasText: 'Reading' }).waitFor();
  gate.open();
  await page.locator('.log', { hasText: 'Writing' }).waitFor();
  await card(page, 'T0001', 'review').waitFor();
});
