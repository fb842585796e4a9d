import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, card, chooseAction, notice, openBoard, panel } from './support/browser.js';
import { createProject } from './support/project.js';

const item = (page, id) => page.locator(`.need[data-task="${id}"]`);

test('requests, answers and replies reach their tasks', async (t) => {
  const project = createProject(t);
  const review = project.addInReview('Cart', { 'cart.js': 'cart\n' });
  const [asking, stuck, waiting] = ['Tax', 'Mail', 'Search'].map((name) => project.addRunning(name));
  project.run('ask', asking, '--question', 'Round up or down?');
  project.run('block', stuck, '--reason', 'Needs an API key');
  project.run('block', waiting, '--reason', 'Needs an index');
  const { page } = await openBoard(t, project, { at: 'inbox' });

  await button(item(page, review), 'Request changes').click();
  await page.keyboard.type('Cover refunds');
  await button(page, 'Send request').click();
  await item(page, asking).filter({ hasText: 'Round up or down?' }).getByLabel('Your answer').fill('Down');
  await page.keyboard.press('Control+Enter');
  await button(item(page, stuck), 'Reply').click();
  await page.getByLabel('How should it go on?').fill('Use the sandbox key');
  await button(page, 'Send and resume').click();
  await button(item(page, waiting), 'Resume').click();
  await page.getByText('Nothing needs you').waitFor();

  for (const [id, text] of [
    [review, 'Cover refunds'],
    [asking, 'Asked: Round up or down?\nAnswer: Down'],
    [stuck, 'Use the sandbox key'],
  ]) {
    assert.deepEqual(project.run('status', id).requestedChanges, [text]);
    assert.ok(project.run('brief', id).instruction.includes(text));
  }
  assert.equal(project.task(waiting).state, 'RUNNING');
});

test('an approval names the tree that was shown, and a stale one lands nothing', async (t) => {
  const project = createProject(t);
  const id = project.addInReview('Cart', { 'cart.js': 'shown\n' });
  const base = project.git('rev-parse', 'main');
  const { page } = await openBoard(t, project, { at: 'inbox' });
  await page.getByRole('button', { name: 'cart.js' }).waitFor();

  project.edit(id, { 'cart.js': 'never shown\n' });
  await button(page, 'Approve').click();
  await notice(page, 'Its files have changed since you were shown them').waitFor();
  await button(page, 'Show the latest').waitFor();
  assert.equal(project.git('rev-parse', 'main'), base);
  assert.ok(await button(page, 'Approve').isDisabled());

  await button(page, 'Show the latest').click();
  await panel(page).getByText('never shown').waitFor();
  await button(panel(page), 'Approve and pause').click();
  await notice(page, 'landed on main, and is paused').waitFor();
  assert.equal(project.git('show', 'main:cart.js'), 'never shown');
  assert.equal(project.task(id).state, 'PAUSED');
  assert.equal(await notice(page, 'was not approved').count(), 0);
});

test('a failed check returns the approval, and says why', async (t) => {
  const project = createProject(t);
  project.run('config', 'set', 'check.unit', 'echo expected 2, got 3; exit 1');
  const id = project.addInReview('Cart', { 'cart.js': 'cart\n' });
  const { page } = await openBoard(t, project, { at: 'inbox' });
  await button(page, 'Approve').click();
  await item(page, id).getByText('unit failed', { exact: true }).waitFor();
  await item(page, id).locator('.callout', { hasText: 'expected 2, got 3' }).waitFor();
});

test('slow checks do not block the page, however many approvals wait for them', async (t) => {
  const project = createProject(t);
  const gate = project.gate('check');
  project.run('config', 'set', 'check.slow', gate.wait);
  // With the stream, these would take all of a browser's six connections.
  const ids = ['a', 'b', 'c', 'd', 'e'].map((name) => project.addInReview(`Part ${name}`, { [name]: name }));
  const other = project.add('Other');
  const { page } = await openBoard(t, project, { at: 'inbox' });
  for (const id of ids) {
    await button(item(page, id), 'Approve').click();
    await page.locator('.landing', { hasText: id }).waitFor();
  }

  await page.getByRole('link', { name: 'Board' }).click();
  await chooseAction(page, other, 'Run in a worktree');
  await card(page, other, 'running').waitFor();
  assert.deepEqual(
    ids.map((id) => project.task(id).state),
    ids.map(() => 'APPROVED'),
  );
  gate.open();
  for (const id of ids) await card(page, id, 'done').waitFor();
});
