// <diff-viewer> draws only the rows in sight, and by itself, so that scrolling costs the same for any diff and any board.
/** @import { Row } from './layout.js' */
/** @import { ChangedFile } from './parse.js' */
import { h, render } from '../core/dom.js';
import { icon } from '../ui/icons.js';
import { layOut } from './layout.js';
import { fileLabel, lineCounts, lineRow } from './rows.js';

const rowHeight = 20;
const spareRows = 20;
// Line numbers, the sign and the margins, in columns, beyond the digits themselves.
const gutterColumns = 7;

export class DiffViewer extends HTMLElement {
  /** @type {ChangedFile[]} */
  #files = [];
  /** @type {Row[]} */
  #rows = [];
  /** @type {Set<string>} */
  #folded = new Set();
  #digits = 2;
  #columns = 0;
  #resizes = new ResizeObserver(() => (this.#measure() === this.#columns ? this.#draw() : this.#layOut()));

  connectedCallback() {
    this.style.setProperty('--row', `${rowHeight}px`);
    this.onscroll = () => this.#draw();
    this.#resizes.observe(this);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
  }

  /** @param {ChangedFile[]} files */
  show(files) {
    if (files === this.#files) return;
    this.#files = files;
    let greatest = 10;
    for (const { lines } of files)
      for (const line of lines) greatest = Math.max(greatest, line.old ?? 0, line.new ?? 0);
    this.#digits = String(greatest).length;
    this.style.setProperty('--digits', String(this.#digits));
    this.#layOut();
  }

  /** @param {string} path */
  reveal(path) {
    if (this.#folded.delete(path)) this.#layOut();
    this.#scrollToRow(this.#rows.findIndex(({ file }) => file.path === path));
  }

  get #topIndex() {
    return Math.max(0, Math.floor(this.scrollTop / rowHeight));
  }

  /** @param {number} index */
  #scrollToRow(index) {
    if (index >= 0) this.scrollTop = index * rowHeight;
    this.#draw();
  }

  /** How many characters fit on a line. */
  #measure() {
    if (!this.firstChild) this.#draw();
    const columnWidth = this.querySelector('.diff-ruler')?.getBoundingClientRect().width || 8;
    return Math.max(20, Math.floor(this.clientWidth / columnWidth) - 2 * this.#digits - gutterColumns);
  }

  /** Keeps the same line at the top; in a newer diff, the same distance into its file. */
  #layOut() {
    const top = this.#rows[this.#topIndex];
    const startOfFile = () => this.#rows.findIndex(({ file }) => file.path === top?.file.path);
    const depth = this.#topIndex - startOfFile();
    this.#columns = this.#measure();
    this.#rows = layOut(this.#files, this.#columns, this.#folded);
    this.#draw();
    if (!top || startOfFile() < 0) return;
    const sameLine = top.line ? this.#rows.findIndex(({ line }) => line === top.line) : -1;
    const index = sameLine >= 0 ? sameLine : startOfFile() + (this.#folded.has(top.file.path) ? 0 : depth);
    if (index !== this.#topIndex) this.#scrollToRow(index);
  }

  /** @param {ChangedFile} file @param {number | string} key */
  #heading(file, key) {
    const isFolded = this.#folded.has(file.path);
    const onclick = () => {
      if (!this.#folded.delete(file.path)) this.#folded.add(file.path);
      this.#layOut();
    };
    return h(
      'button.diff-file',
      { key, 'aria-expanded': !isFolded, 'data-focus': `file ${file.path}`, onclick },
      icon(isFolded ? 'right' : 'down'),
      fileLabel(file),
      lineCounts([file]),
    );
  }

  #draw() {
    let first = Math.max(0, this.#topIndex - spareRows);
    if (this.#rows[first]?.kind === 'gap') first--;
    const rows = this.#rows.slice(first, this.#topIndex + Math.ceil(this.clientHeight / rowHeight) + spareRows);
    const top = this.#rows[this.#topIndex];
    render(
      this,
      h('div.diff-ruler'),
      h('div.diff-pinned', {}, top && this.scrollTop > 0 && this.#heading(top.file, 'pinned')),
      h(
        'div.diff-extent',
        { style: { height: `${this.#rows.length * rowHeight}px`, 'padding-top': `${first * rowHeight}px` } },
        rows.map((row, index) =>
          row.kind === 'line'
            ? lineRow(row, first + index)
            : row.kind === 'file' && this.#heading(row.file, first + index),
        ),
      ),
    );
  }
}

customElements.define('diff-viewer', DiffViewer);
