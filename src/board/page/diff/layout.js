// Lays files out as rows of one height, so that the rows at any scroll position are found by division. A long line is
// wrapped here into several rows, and never cut off.
/** @import { ChangedFile, Line } from './parse.js' */
import { unseen } from '../ui/text.js';

/** @typedef {{file: ChangedFile, kind: 'file' | 'gap' | 'line', line?: Line, text?: string, continues?: boolean}} Row */

/** How many columns a character takes, at most. @param {string} character */
function widthOf(character) {
  if (character >= ' ' && character <= '~') return 1;
  if (character === '\t') return 4;
  if (unseen.test(character)) return 8;
  return character >= '\u1100' ? 2 : 1;
}

/** @param {string} text @param {number} columns */
function wrap(text, columns) {
  if (text.length <= columns && /^[ -~]*$/.test(text)) return [text];
  const pieces = [];
  let start = 0;
  let end = 0;
  let width = 0;
  let lastSpace = { end: 0, width: 0 };
  for (const character of text) {
    if (width + widthOf(character) > columns) {
      // Between words, unless that would leave the row half empty.
      const cut = lastSpace.width > columns / 2 ? lastSpace : { end, width };
      pieces.push(text.slice(start, cut.end));
      start = cut.end;
      width -= cut.width;
      lastSpace = { end: 0, width: 0 };
    }
    width += widthOf(character);
    end += character.length;
    if (character === ' ') lastSpace = { end, width };
  }
  pieces.push(text.slice(start));
  return pieces;
}

/** @param {ChangedFile[]} files @param {number} columns @param {Set<string>} folded The paths of folded files. */
export function layOut(files, columns, folded) {
  /** @type {Row[]} */
  const rows = [];
  for (const file of files) {
    // A file's heading is two rows high.
    rows.push({ file, kind: 'file' }, { file, kind: 'gap' });
    if (folded.has(file.path)) continue;
    for (const line of file.lines) {
      // A Windows line ending is no surprise, so it gets a quiet sign.
      wrap(line.text.replace(/\r$/, '↵'), columns).forEach((text, index) =>
        rows.push({ file, kind: 'line', line, text, continues: index > 0 }),
      );
    }
  }
  return rows;
}
