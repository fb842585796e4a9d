// Runs the board's tests in one process, so that they share one browser. Usage: node run.js BINARY [TOPIC...]
import fs from 'node:fs';
import { after, describe } from 'node:test';

function skip(reason) {
  console.error(reason);
  process.exit(process.env.CI ? 1 : 77);
}

if (parseInt(process.versions.node) < 20) skip('Playwright needs Node.js 20 or later.');
const { closeBrowser, findChromium } = await import('./support/browser.js').catch((error) => skip(error.message));
if (!findChromium()) skip('Chromium is not on PATH.');

const topics = process.argv.slice(3);
const files = fs
  .readdirSync(new URL('.', import.meta.url))
  .filter((name) => name.endsWith('.test.js') && (topics.length === 0 || topics.includes(name.split('.')[0])));

// Tests share nothing but the browser, and mostly wait for other processes.
describe('the board', { concurrency: 3 }, async () => {
  after(closeBrowser);
  for (const name of files) await import(`./${name}`);
});
