// A real repository with its own home folder, and the real program run against it.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';

if (!process.argv[2]) throw new Error('Give the path of control-room as the first argument.');
const binary = path.resolve(process.argv[2]);

export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

export class Project {
  #children = [];

  /** Projects that share a `home` see each other. */
  constructor({ name = 'shop', files = { 'README.md': 'A shop.\n' }, home } = {}) {
    this.home = home ?? fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'board-')));
    this.root = path.join(this.home, name);
    this.environment = {
      PATH: process.env.PATH,
      HOME: this.home,
      CODEX_HOME: path.join(this.home, 'codex'),
      GIT_CONFIG_NOSYSTEM: '1',
    };
    write(this.home, { '.gitconfig': '[user]\nname = Ada\nemail = ada@example.com\n' });
    write(this.root, files);
    this.git('init', '--quiet', '--initial-branch=main');
    this.git('add', '.');
    this.git('commit', '--quiet', '--message=Begin');
    this.run('init');
    this.git('add', '.');
    this.git('commit', '--quiet', '--message=Set up');
  }

  git(...words) {
    return execFileSync('git', words, { cwd: this.root, env: this.environment, encoding: 'utf8' }).trim();
  }

  /** The command's JSON, whether or not it was refused. */
  attempt(command, ...words) {
    const options = { cwd: this.root, env: this.environment, encoding: 'utf8', maxBuffer: Infinity };
    return JSON.parse(spawnSync(binary, [command, '--json', ...words], options).stdout);
  }

  run(...words) {
    const reply = this.attempt(...words);
    if (reply.error) throw new Error(`${words.join(' ')}: ${reply.error.message}`);
    return reply;
  }

  task(id) {
    return this.run('status', id).task;
  }

  add(name, ...options) {
    return this.run('add', name, ...options).task.taskId;
  }

  /** Runs a command once for each argument, much faster than as many calls from here. */
  runForEach(command, words) {
    const options = {
      cwd: this.root,
      env: this.environment,
      input: words.join('\0'),
      stdio: ['pipe', 'ignore', 'inherit'],
    };
    execFileSync('xargs', ['-0', '-n', '1', binary, command], options);
  }

  edit(id, files) {
    write(this.task(id).workspacePath, files);
  }

  addRunning(name, files = {}) {
    const id = this.add(name);
    this.run('run', id, '--isolated');
    this.edit(id, files);
    return id;
  }

  addInReview(name, files) {
    const id = this.addRunning(name, files);
    this.run('review', id, '--summary', `${name} is ready.`, '--commit-message', `Finish ${name.toLowerCase()}`);
    return id;
  }

  /** A shell command that waits until the returned `open` is called, or the project is removed. */
  gate(name) {
    const file = path.join(this.home, `${name}.closed`);
    fs.writeFileSync(file, '');
    return { wait: `while [ -e '${file}' ]; do sleep 0.05; done`, open: () => fs.rmSync(file) };
  }

  async serve({ port = 0, token, options = [] } = {}) {
    const env = { ...this.environment, ...(token && { CONTROL_ROOM_TOKEN: token }) };
    const child = spawn(binary, ['serve', '--json', '--port', String(port), ...options], { cwd: this.root, env });
    const closed = once(child, 'exit');
    const stop = () => child.kill() && closed;
    this.#children.push(stop);
    let stderr = '';
    child.stderr.on('data', (chunk) => (stderr += chunk));
    for await (const line of createInterface(child.stdout)) {
      const announced = JSON.parse(line);
      if (announced.error) throw new Error(announced.error.message);
      return { ...announced, port: Number(new URL(announced.url).port), pid: child.pid, stop, stderr: () => stderr };
    }
    throw new Error(`serve printed no address: ${stderr}`);
  }

  async remove() {
    for (const name of fs.existsSync(this.home) ? fs.readdirSync(this.home) : []) {
      if (name.endsWith('.closed')) fs.rmSync(path.join(this.home, name));
    }
    await Promise.all(this.#children.map((stop) => stop()));
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A project that lasts as long as the test. */
export function createProject(test, options) {
  const project = new Project(options);
  test.after(() => project.remove());
  return project;
}
