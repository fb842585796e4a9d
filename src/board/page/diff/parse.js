// Reads a Git patch into files and numbered lines.
/** @import { Diff } from '../core/types.js' */

/** @typedef {{kind: 'added' | 'removed' | 'context' | 'hunk' | 'note', text: string, old?: number, new?: number}} Line */
/**
 * @typedef {object} ChangedFile
 * @property {string} path
 * @property {string} [from] Its path before a rename or a copy.
 * @property {'added' | 'deleted' | 'renamed' | 'copied' | 'modified'} status
 * @property {boolean} binary
 * @property {number} added
 * @property {number} removed
 * @property {Line[]} lines
 */

/** @type {Record<string, string>} */
const escapes = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
/** @type {Record<string, string>} */
const modeNames = { 100644: 'a plain file', 100755: 'executable', 120000: 'a symbolic link', 160000: 'a submodule' };

/** Git quotes an unusual name as C would, with octal for bytes. @param {string} name */
function unquote(name) {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/((?:\\[0-7]{3})+)|\\(.)/gs, (_, /** @type {string} */ octal, /** @type {string} */ letter) => {
      if (!octal) return escapes[letter] ?? letter;
      return new TextDecoder().decode(Uint8Array.from(octal.split('\\').slice(1), (digits) => parseInt(digits, 8)));
    });
}

/**
 * The two names may hold spaces, but they are the same unless the file was renamed, and then later lines give both.
 * @param {string} names
 * @returns {ChangedFile}
 */
function startFile(names) {
  const path = unquote(names.slice((names.length + 1) / 2)).slice('b/'.length);
  return { path, status: 'modified', binary: false, added: 0, removed: 0, lines: [] };
}

/** @param {ChangedFile} file @param {string} line */
function readHeader(file, line) {
  const note = (/** @type {string} */ text) => file.lines.push({ kind: 'note', text });
  const [, key, value] =
    /^(new file mode|deleted file mode|new mode|(?:rename|copy) (?:from|to)|Binary files) (.*)/s.exec(line) ?? [];
  if (key === 'deleted file mode') file.status = 'deleted';
  else if (key === 'new mode') note(`Now ${modeNames[value] ?? `mode ${value}`}`);
  else if (key === 'new file mode') {
    file.status = 'added';
    if (value !== '100644') note(`It is ${modeNames[value] ?? `mode ${value}`}`);
  } else if (key === 'Binary files') {
    file.binary = true;
    note('Binary file, not shown');
  } else if (key?.endsWith('from')) {
    file.status = key === 'copy from' ? 'copied' : 'renamed';
    file.from = unquote(value);
  } else if (key) file.path = unquote(value);
}

/** @param {string} patch */
export function parsePatch(patch) {
  /** @type {ChangedFile[]} */
  const files = [];
  let inHunks = false;
  let oldNumber = 0;
  let newNumber = 0;
  for (const line of patch.replace(/\n$/, '').split('\n')) {
    const file = files.at(-1);
    const text = line.slice(1);
    if (line.startsWith('diff --git ')) {
      files.push(startFile(line.slice('diff --git '.length)));
      inHunks = false;
    } else if (!file) continue;
    else if (line.startsWith('@@')) {
      [oldNumber, newNumber] = (/-(\d+)\S* \+(\d+)/.exec(line) ?? []).slice(1).map(Number);
      file.lines.push({ kind: 'hunk', text: line });
      inHunks = true;
    } else if (!inHunks) readHeader(file, line);
    else if (line[0] === '\\') file.lines.push({ kind: 'note', text: 'No newline at the end of the file' });
    else if (line[0] === '+') {
      file.added++;
      file.lines.push({ kind: 'added', text, new: newNumber++ });
    } else if (line[0] === '-') {
      file.removed++;
      file.lines.push({ kind: 'removed', text, old: oldNumber++ });
    } else file.lines.push({ kind: 'context', text, old: oldNumber++, new: newNumber++ });
  }
  for (const file of files) {
    if (file.lines.length === 0)
      file.lines.push({ kind: 'note', text: file.from ? 'Its content is the same' : 'Empty file' });
  }
  return files;
}

/** @type {WeakMap<Diff, ChangedFile[]>} */
const parsed = new WeakMap();

/** @param {Diff} diff */
export function filesOf(diff) {
  const files = parsed.get(diff) ?? parsePatch(diff.diff);
  parsed.set(diff, files);
  return files;
}
