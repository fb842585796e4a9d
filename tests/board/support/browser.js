// One Chromium for the whole run, and a fresh profile for each page.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

export const desktop = { viewport: { width: 1440, height: 900 } };
export const phone = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

let launched;

export function findChromium() {
  const folders = [...process.env.PATH.split(path.delimiter), '/Applications/Chromium.app/Contents/MacOS'];
  return folders
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(folder, name)))
    .find(fs.existsSync);
}

export async function newPage(options = desktop) {
  launched ??= chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
  const context = await (await launched).newContext({ locale: 'en-US', ...options });
  return context.newPage();
}

export async function closeBrowser() {
  await (await launched)?.close();
}

/** A page that fails its test if a script throws or the content security policy is broken. */
export async function watchedPage(test, device) {
  const page = await newPage(device);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/** Serves the project, and signs in as the printed address does. */
export async function openBoard(test, project, { device, at, options } = {}) {
  const server = await project.serve({ options });
  const page = await watchedPage(test, device);
  await page.goto(`${server.url}#token=${server.token}`);
  await page.locator('[data-connection="live"]').waitFor();
  if (at) await page.goto(`${server.url}#/${at}`);
  return { page, server };
}

export const column = (page, name) => page.locator(`.column[data-column="${name}"]`);
export const card = (page, id, name) => (name ? column(page, name) : page).locator(`.card[data-task="${id}"]`);
export const panel = (page) => page.getByRole('complementary');
export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const notice = (page, text) => page.locator('.notice').filter({ hasText: text });
export const showTab = (page, name) => page.getByRole('tab', { name }).click();

export async function chooseAction(page, id, name) {
  await button(page, `Actions for ${id}`).click();
  await page.getByRole('menuitem', { name, exact: true }).click();
}

export function waitForOrder(page, name, ids) {
  const hasOrder = ([selector, wanted]) =>
    [...document.querySelectorAll(selector)].map((each) => each.dataset.task).join() === wanted;
  return page.waitForFunction(hasOrder, [`.column[data-column="${name}"] .card`, ids.join()]);
}
