// Runs the board's tests in one process, so that they share one browser. Usage: node run.js BINARY [TOPIC...]
import fs from 'node:fs';
import { after, describe } from 'node:test';
import { closeBrowser, findChromium } from './support/browser.js';

const skipped = 77;
if (!findChromium()) {
  console.error('Chromium is not on PATH.');
  process.exit(process.env.CI ? 1 : skipped);
}

const topics = process.argv.slice(3);
const files = fs.readdirSync(new URL('.', import.meta.url))
  .filter((name) => name.endsWith('.test.js') && (topics.length === 0 || topics.includes(name.split('.')[0])));

// Tests share nothing but the browser, and mostly wait for other processes.
describe('the board', { concurrency: 3 }, async () => {
  after(closeBrowser);
  for (const name of files) await import(`./${name}`);
});
