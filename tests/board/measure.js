// Measures the board, and prints a Markdown table. Usage: node measure.js BINARY [TASK_COUNT...]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { closeBrowser, newPage, showTab } from './support/browser.js';
import { Project } from './support/project.js';

const sizes = process.argv.length > 3 ? process.argv.slice(3).map(Number) : [1000];
const idleSeconds = 10;

const percentile = (values, share) =>
  values.toSorted((left, right) => left - right)[Math.ceil(share * values.length) - 1];
const spread = (values, digits = 0) =>
  `${percentile(values, 0.5).toFixed(digits)} ms median, ${Math.max(...values).toFixed(digits)} ms worst of ${values.length}`;
const report = (what, result) => console.log(`| ${what} | ${result} |`);

/** In the page: whenPainted() resolves to the time just after the frame in which a selector first matches. */
function installStopwatch() {
  window.whenPainted = (selector) =>
    new Promise((resolve) => {
      const look = () =>
        document.querySelector(selector) ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look);
      requestAnimationFrame(look);
    });
  window.usable = window.whenPainted('.card');
}

async function open(server) {
  const page = await newPage();
  await page.addInitScript(installStopwatch);
  await page.goto(`${server.url}#token=${server.token}`);
  return { page, took: await page.evaluate(async () => (await window.usable) - performance.timeOrigin) };
}

async function measureLoads(server, label) {
  const times = [];
  for (let round = 0; round < 5; round++) {
    const { page, took } = await open(server);
    times.push(took);
    await page.context().close();
  }
  report(`From navigation to cards on screen, empty cache, ${label}`, spread(times));
}

async function measureChanges(project, page, label) {
  const times = [];
  for (let round = 0; round < 20; round++) {
    await sleep(200 + 100 * Math.random());
    const selector = `.card[data-task="${project.run('status').nextTaskId}"]`;
    await page.evaluate((wanted) => void (window.shown = window.whenPainted(wanted)), selector);
    const began = Date.now();
    project.add(`Change ${round}`);
    times.push((await page.evaluate(() => window.shown)) - began);
  }
  report(`From starting \`add\` to its card on screen, ${label}`, spread(times));
}

async function measureScrolling(project, page, server) {
  const lines = Array.from(
    { length: 1000 },
    (_, index) => `  const value${index} = compute(input, { retries: ${index} });\n`,
  ).join('');
  const id = project.addInReview(
    'Large',
    Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`part${index}.js`, lines])),
  );
  await page.goto(`${server.url}#/board?task=${id}`);
  await showTab(page, 'Changes');
  await page.locator('.diff-line').first().waitFor();
  for (const step of [120, 1300]) {
    const frames = await page.locator('diff-viewer').evaluate(async (viewer, pixels) => {
      const times = [];
      for (let frame = 0; frame <= 300; frame++) {
        viewer.scrollTop = frame * pixels;
        times.push(await new Promise(requestAnimationFrame));
      }
      return times.slice(1).map((time, index) => time - times[index]);
    }, step);
    report(
      `Frames while scrolling a 20,000-line diff, ${step} px a frame`,
      `${spread(frames, 1)}; 95% within ${percentile(frames, 0.95).toFixed(1)} ms`,
    );
  }
  project.run('cancel', id);
  await page.goto(`${server.url}#/board`);
}

/** With the time of the commands that it has run. Linux counts in hundredths of a second. */
function cpuSeconds(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
}

async function measureIdle({ pid }) {
  await sleep(2000);
  if (process.platform === 'linux') {
    const before = cpuSeconds(pid);
    await sleep(idleSeconds * 1000);
    report(
      `Server CPU, idle for ${idleSeconds} s with the board open`,
      `${((100 * (cpuSeconds(pid) - before)) / idleSeconds).toFixed(1)}% of a core`,
    );
  }
  const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)]));
  report('Server resident memory, idle after the above', `${(kilobytes / 1024).toFixed(1)} MB`);
}

const project = new Project();
try {
  console.log('| Measurement | Result |\n|---|---|');
  const server = await project.serve();
  for (const size of sizes) {
    // None is finished, which is the hardest case: the page loads only the latest finished tasks.
    const next = Number(project.run('status').nextTaskId.slice(1));
    const numbers = Array.from({ length: size + 1 - next }, (_, index) => next + index);
    project.runForEach(
      'add',
      numbers.map((number) => `Task number ${number}`),
    );
    project.runForEach(
      'enqueue',
      numbers.filter((number) => number % 10 === 0),
    );
    const label = `${size.toLocaleString('en')} open tasks`;
    await measureLoads(server, label);
    const { page } = await open(server);
    await measureChanges(project, page, label);
    if (size === sizes.at(-1)) {
      await measureScrolling(project, page, server);
      await measureIdle(server);
    }
    await page.context().close();
  }
} finally {
  await closeBrowser();
  await project.remove();
}
