/** @import { Schedule } from '../core/types.js' */
import { isPending, send } from '../core/commands.js';
import { h } from '../core/dom.js';
import { readSchedules, readStatus } from '../core/queries.js';
import { taskLink } from '../tasks/marks.js';
import { agentChoices } from '../tasks/new-task.js';
import { badge, button, callout, emptyState, facts, iconButton, page, whenLoaded } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { discardDrafts, draft, field, select, textArea, textInput } from '../ui/fields.js';
import { icon } from '../ui/icons.js';
import { openMenu } from '../ui/menu.js';
import { notify, perform } from '../ui/notices.js';
import { moment, withCode } from '../ui/text.js';

const defaults = { time: '09:00', hours: '1' };
const isDaily = () => draft('schedule/unit', 'daily') === 'daily';

function scheduleFields() {
  return [
    field('Name', textInput('schedule/name', { required: true, placeholder: 'Update dependencies' })),
    field('Goal', textArea('schedule/goal', { required: true }), 'What the agent is told'),
    h(
      'div.field-row',
      {},
      field(
        'Repeats',
        select('schedule/unit', [
          ['daily', 'Daily'],
          ['hourly', 'By the hour'],
        ]),
      ),
      isDaily()
        ? field('At', textInput('schedule/time', { type: 'time', required: true }, defaults.time), 'The server’s time')
        : field('Hours apart', textInput('schedule/hours', { type: 'number', min: 1, required: true }, defaults.hours)),
    ),
    field('Agent', select('schedule/agent', agentChoices())),
  ];
}

async function addSchedule() {
  await send('schedule', {
    action: 'add',
    name: draft('schedule/name'),
    goal: draft('schedule/goal'),
    agent: draft('schedule/agent', agentChoices()[0]?.[0]),
    every: isDaily()
      ? `daily@${draft('schedule/time', defaults.time)}`
      : `hourly:${draft('schedule/hours', defaults.hours)}`,
  });
  discardDrafts('schedule/');
  notify('done', 'Added the schedule.');
}

const askForSchedule = () =>
  openDialog({ title: 'New schedule', confirm: 'Add schedule', body: scheduleFields, submit: addSchedule });

/** @param {Schedule} schedule */
function askToRemove({ scheduleId, name }) {
  openDialog({
    title: 'Remove this schedule?',
    confirm: 'Remove',
    danger: true,
    body: () => h('p.muted', {}, `“${name}” will add no more tasks. Those that it has added stay.`),
    submit: () => send('schedule', { action: 'remove', name: scheduleId }),
  });
}

/** @param {string} every */
function cadence(every) {
  return every
    .replace(/^daily@/, 'Daily at ')
    .replace(/^hourly(:1)?$/, 'Every hour')
    .replace(/^hourly:(\d+)$/, 'Every $1 hours');
}

/** @param {Schedule} schedule */
function scheduleRow(schedule) {
  const { scheduleId, name, paused, lastRunAt, lastTaskId, nextRunAt } = schedule;
  const act = (/** @type {string} */ action, /** @type {string} */ outcome) =>
    perform('schedule', { action, name: scheduleId }, `“${name}” ${outcome}.`);
  const openActions = (/** @type {Event} */ event) =>
    openMenu(event, name, () => [
      [
        paused
          ? { label: 'Resume', icon: 'running', act: () => act('resume', 'is resumed') }
          : { label: 'Pause', icon: 'paused', act: () => act('pause', 'is paused') },
      ],
      [{ label: 'Remove…', icon: 'canceled', danger: true, act: () => askToRemove(schedule) }],
    ]);
  const isDue = nextRunAt && Date.parse(nextRunAt) <= Date.now();
  return h(
    'li.row.schedule',
    { key: scheduleId },
    h(
      'div.row-main',
      {},
      h('strong', {}, name),
      h('p.muted.clamped', {}, schedule.goal),
      h(
        'div.badges',
        {},
        paused && badge('warning', icon('paused'), 'Paused'),
        badge('plain', icon('clock'), cadence(schedule.every)),
        badge('plain', icon('agent'), schedule.agent),
      ),
    ),
    facts([
      ['Last run', lastRunAt ? [moment(lastRunAt), lastTaskId && taskLink(lastTaskId)] : 'Never'],
      ['Next run', paused || !nextRunAt ? 'None' : (isDue && 'Due now') || moment(nextRunAt)],
    ]),
    h(
      'div.buttons',
      {},
      button('Run now', () => act('run', 'has added its task'), { busy: isPending(scheduleId) }),
      iconButton('more', `Actions for ${name}`, openActions, { 'aria-haspopup': 'menu' }),
    ),
  );
}

export function schedulesView() {
  return whenLoaded(readSchedules(), ({ schedules }) =>
    page(
      'Schedules',
      'Agent tasks that add and enqueue themselves',
      button('New schedule', askForSchedule),
      schedules.length > 0 &&
        readStatus().data?.working === false &&
        callout('warning', withCode('Schedules fire only while `control-room work` or `serve --work` is running.')),
      schedules.length === 0
        ? emptyState('clock', 'No schedules', 'A schedule gives an agent the same goal every day, or every few hours.')
        : h('ul.rows', {}, schedules.map(scheduleRow)),
    ),
  );
}
