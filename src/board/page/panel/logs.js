// The last check results, and what the agent and the checks printed.
/** @import { Check, TaskDetail } from '../core/types.js' */
import { isPending } from '../core/commands.js';
import { h } from '../core/dom.js';
import { readOutput } from '../core/queries.js';
import { applies, runChecks } from '../tasks/actions.js';
import { button, emptyState, segments, whenLoaded } from '../ui/controls.js';
import { draft, setDraft } from '../ui/fields.js';
import { icon } from '../ui/icons.js';
import { duration, revealed } from '../ui/text.js';

// A growing log changes only its last block, so the rest is not laid out again.
const blockOfLines = /(?:[^\n]*\n){1,100}|[^\n]+$/g;

/** Logs that the user has scrolled back in, and which therefore stay put. @type {WeakSet<Element>} */
const scrolledBack = new WeakSet();

/** @param {{name: string, text: string}} log */
function logView({ name, text }) {
  const onscroll = (/** @type {Event} */ event) => {
    const log = /** @type {HTMLElement} */ (event.target);
    if (log.scrollTop + log.clientHeight < log.scrollHeight - 24) scrolledBack.add(log);
    else scrolledBack.delete(log);
  };
  const ref = (/** @type {HTMLElement} */ log) => scrolledBack.has(log) || log.scrollTo(0, log.scrollHeight);
  const blocks = text.replace(/\r\n?/g, '\n').match(blockOfLines);
  return h(
    'div.log',
    { key: name, tabindex: 0, role: 'region', 'aria-label': `Log of ${name}`, onscroll, ref },
    blocks?.map((block) => h('pre', {}, revealed(block))) ?? h('p.muted', {}, 'It printed nothing.'),
  );
}

/** @param {Check} check */
function checkLine({ name, passed, cached, seconds }) {
  const time = seconds && seconds >= 0.05 ? ` in ${duration(seconds)}` : '';
  return h(
    'li',
    { key: name },
    icon(passed ? 'done' : 'canceled', passed ? 'done' : 'danger'),
    h('strong', {}, name),
    h('span.muted', {}, cached ? 'passed earlier on the same files' : `${passed ? 'passed' : 'failed'}${time}`),
  );
}

/** @param {TaskDetail} detail */
export function logsTab({ task, checks }) {
  const busy = isPending(task.taskId, 'check');
  const growing = busy || task.state === 'RUNNING' || task.state === 'APPROVED';
  const checkButton = applies('check', task) && button('Run the checks', () => runChecks(task), { busy });
  const choice = `${task.taskId}/log`;
  return whenLoaded(readOutput(task.taskId, growing), ({ logs }) => {
    if (logs.length === 0 && !checks)
      return emptyState('terminal', 'No logs', 'What its agent and its checks print appears here.', checkButton);
    const failed = checks?.results.find(({ passed }) => !passed);
    const wanted = draft(choice, failed && !(task.agent && growing) ? `check ${failed.name}` : '');
    const shown = logs.find(({ name }) => name === wanted) ?? logs.at(0);
    return [
      checks && h('ul.check-results', { 'aria-label': 'Check results' }, checks.results.map(checkLine)),
      h(
        'div.toolbar',
        {},
        shown &&
          segments(
            'Log',
            logs.map(({ name }) => [name, name]),
            shown.name,
            (name) => setDraft(choice, name),
          ),
        checkButton,
      ),
      shown && logView(shown),
    ];
  });
}
