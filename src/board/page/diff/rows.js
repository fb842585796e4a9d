// How a diff's headings and lines look.
/** @import { Row } from './layout.js' */
/** @import { ChangedFile } from './parse.js' */
import { h } from '../core/dom.js';
import { badge } from '../ui/controls.js';
import { plainPath, revealed } from '../ui/text.js';

const statusTones = { added: 'done', deleted: 'danger', renamed: 'queued', copied: 'queued' };
const signs = { added: '+', removed: '−', context: '', hunk: '', note: '' };

/** @param {ChangedFile} file */
export function fileLabel({ path, from, status }) {
  const name = from ? `${plainPath(from)} → ${plainPath(path)}` : plainPath(path);
  return [
    h('span.path', { title: name }, h('bdi', { dir: 'ltr' }, name)),
    status !== 'modified' && badge(statusTones[status], status),
  ];
}

/** @param {ChangedFile[]} files */
export function lineCounts(files) {
  const total = (/** @type {'added' | 'removed'} */ key) => files.reduce((sum, file) => sum + file[key], 0);
  return h(
    'span.line-counts',
    {},
    files.every((file) => file.binary) && 'binary',
    total('added') > 0 && h('span', { 'data-tone': 'done' }, `+${total('added').toLocaleString()}`),
    total('removed') > 0 && h('span', { 'data-tone': 'danger' }, `−${total('removed').toLocaleString()}`),
  );
}

/** @param {Row} row @param {number} index */
export function lineRow({ line, text = '', continues }, index) {
  const first = continues ? undefined : line;
  return h(
    'div.diff-line',
    { key: index, class: line?.kind },
    h('span.line-number', {}, first?.old),
    h('span.line-number', {}, first?.new),
    h('span.line-sign', {}, first && signs[first.kind]),
    h('span.line-text', {}, revealed(text)),
  );
}
