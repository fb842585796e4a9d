// Text as people should read it.
/** @import { Children } from '../core/dom.js' */
import { h } from '../core/dom.js';

// Characters that are invisible or reorder their neighbours, and so could make code read as other than it runs.
// Tabs, newlines and the selectors that choose an emoji's form are left alone.
export const unseen = /((?!\t|\n|\uFE0E|\uFE0F)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;

// Prose has honest uses for joiners, in emoji and in Persian, so there only these are shown.
const misleading = /((?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069])/u;

/** @param {string} character */
function codePointOf(character) {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Shows each unseen character by its number. @param {string} text @returns {Children} */
export function revealed(text, hidden = unseen) {
  return text.split(hidden).map((part, index) => (index % 2 ? h('span.unseen', {}, codePointOf(part)) : part));
}

/** A path on one line, with nothing hidden. @param {string} path */
export function plainPath(path) {
  return path.replace(new RegExp(`[\\t\\n]|${unseen.source}`, 'gu'), (character) => `‹${codePointOf(character)}›`);
}

/** @param {string[]} paths */
export function listPaths(paths) {
  const shown = paths.slice(0, 3).map(plainPath).join(', ');
  return paths.length > 3 ? `${shown} and ${paths.length - 3} more` : shown;
}

/** The program's messages put commands between backticks. @param {string} message @returns {Children} */
export function withCode(message) {
  return message
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 ? h('code', {}, revealed(part)) : revealed(part, misleading)));
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

/** Turns REVIEW_READY or desiredOutcome into words. @param {string} name */
export function inWords(name) {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 59.5) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  if (seconds < 3570) return `${Math.round(seconds / 60)} min`;
  const [amount, unit] = seconds < 48 * 3600 ? [seconds / 3600, 'h'] : [seconds / 86_400, 'days'];
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${unit}`;
}

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** A moment, as its distance from now. @param {string} timestamp */
export function moment(timestamp) {
  const date = new Date(timestamp);
  const ahead = (date.getTime() - Date.now()) / 1000;
  const distance = duration(Math.max(60, Math.abs(ahead)));
  const past = ahead > -60 ? 'just now' : `${distance} ago`;
  return h('time', { datetime: timestamp, title: dateAndTime.format(date) }, ahead > 5 ? `in ${distance}` : past);
}
