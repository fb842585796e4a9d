import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { parsePatch } from '../../src/board/page/diff/parse.js';
import { card, openBoard, panel, showTab } from './support/browser.js';
import { createProject } from './support/project.js';

test('Git’s patch is read with odd names, renames, modes and binary files', (t) => {
  const project = createProject(t, {
    files: { 'old name': 'same\n', gone: 'x\n', 'run.sh': 'true\n', 'a b/c': '1\n-- two\n3\n' },
  });
  const id = project.addRunning('Odd', {
    'a b/c': '1\n++ two\ndiff --git a/x b/x\n3',
    'quote" tab\t line\n é\x01': 'odd\n',
    'logo b/.png': Buffer.from([0, 1, 2]),
    empty: '',
  });
  const inWorkspace = (name) => path.join(project.task(id).workspacePath, name);
  fs.renameSync(inWorkspace('old name'), inWorkspace('new "name"'));
  fs.rmSync(inWorkspace('gone'));
  fs.chmodSync(inWorkspace('run.sh'), 0o755);

  const files = parsePatch(project.run('diff', id).diff);
  assert.deepEqual(
    files.map((file) => [file.path, file.status, file.from ?? file.lines.at(-1).text]),
    [
      ['a b/c', 'modified', 'No newline at the end of the file'],
      ['empty', 'added', 'Empty file'],
      ['gone', 'deleted', 'x'],
      ['logo b/.png', 'added', 'Binary file, not shown'],
      ['new "name"', 'renamed', 'old name'],
      ['quote" tab\t line\n é\x01', 'added', 'odd'],
      ['run.sh', 'modified', 'Now executable'],
    ],
  );
  assert.deepEqual(files[0].lines.slice(1, -1), [
    { kind: 'context', text: '1', old: 1, new: 1 },
    { kind: 'removed', text: '-- two', old: 2 },
    { kind: 'removed', text: '3', old: 3 },
    { kind: 'added', text: '++ two', new: 2 },
    { kind: 'added', text: 'diff --git a/x b/x', new: 3 },
    { kind: 'added', text: '3', new: 4 },
  ]);
});

test('markup in tasks, file names, diffs and logs stays text, and hidden characters show', async (t) => {
  const markup = '<img src=x onerror=alert(1)><script>alert(2)';
  const project = createProject(t);
  project.run('config', 'set', 'check.echo', `echo '${markup}'`);
  const id = project.addInReview(markup, {
    [markup]: `${markup}\nif (admin) /*\u202e */\n${'long '.repeat(200)}end\n`,
  });
  project.run('card', id, '--goal', markup);
  project.run('check', id);
  const { page } = await openBoard(t, project);
  async function assertOnlyText(locator) {
    await locator.filter({ hasText: markup }).first().waitFor();
    assert.equal(await page.locator('.workspace :is(img, script)').count(), 0);
  }

  await assertOnlyText(card(page, id));
  await page.getByRole('link', { name: 'Inbox' }).click();
  await assertOnlyText(page.locator('.need .prose'));
  await page.locator('.need .file').click();
  await assertOnlyText(page.locator('.diff-file'));
  const lines = await page.locator('.diff-line.added .line-text').allTextContents();
  assert.deepEqual(
    [lines[0], lines[1], lines.slice(2).join('')],
    [markup, 'if (admin) /*U+202E */', `${'long '.repeat(200)}end`],
  );
  assert.ok(await page.locator('diff-viewer').evaluate((viewer) => viewer.scrollWidth === viewer.clientWidth));
  for (const tab of ['Overview', 'Logs', 'Timeline']) {
    await showTab(page, tab);
    await assertOnlyText(page.getByRole('tabpanel'));
  }
});

test('a 20,000-line diff draws only what is in sight, and all of it can be reached', async (t) => {
  const project = createProject(t);
  const id = project.addInReview('Large', {
    'a.txt': Array.from({ length: 20_000 }, (_, index) => `line ${index + 1}\n`).join(''),
    'z.txt': 'the end\n',
  });
  const { page } = await openBoard(t, project, { at: `board?task=${id}` });
  const line = (text) =>
    panel(page)
      .locator('.diff-line')
      .filter({ has: page.getByText(text, { exact: true }) });
  await showTab(page, 'Changes');
  await line('line 1').waitFor();

  await page.getByLabel('Go to a file').selectOption('z.txt');
  await line('the end').waitFor();
  assert.equal(await line('line 20000').textContent(), '20000+line 20000');
  assert.ok((await page.locator('.diff-line').count()) < 200);

  await page.locator('.diff-pinned').getByText('a.txt').click();
  await line('line 20000').waitFor({ state: 'detached' });
  assert.deepEqual(await page.locator('.diff-line.added .line-text').allTextContents(), ['the end']);
});
