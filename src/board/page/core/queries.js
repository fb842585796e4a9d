// Every read of the API, with its type and how it stays fresh.
/** @import { Resource } from './resources.js' */
/** @import * as Api from './types.js' */
import { read } from './resources.js';

export const finishedShown = 50;

/** @param {string} taskId */
const taskPath = (taskId) => `tasks/${encodeURIComponent(taskId)}`;

/** @returns {Resource<{projects: Api.Project[]}>} */
export const readProjects = () => read('projects', { fixed: true });

/** @returns {Resource<Api.Status>} */
export const readStatus = () => read('status');



/** @returns {Resource<{queue: Api.Task[], others: Api.Task[]}>} */
export const readQueue = () => read(`queue?all&finished=${finishedShown}`);

/** @returns {Resource<{inbox: Api.Need[]}>} */
export const readInbox = () => read('inbox');

/** @returns {Resource<{overlaps: Api.Overlap[]}>} */
export const readOverlaps = () => read('overlaps', { costly: true });

/** @returns {Resource<{documents: Api.ProjectDocument[]}>} */
export const readDocuments = () => read('docs', { costly: true, every: 10_000 });

/** @returns {Resource<{schedules: Api.Schedule[]}>} */
export const readSchedules = () => read('schedules');

/** @param {number} days @returns {Resource<Api.Telemetry>} */
export const readTelemetry = (days) => read(`telemetry/summary?days=${days}`);

/** @param {string} taskId @returns {Resource<Api.TaskDetail>} */
export const readTask = (taskId) => read(taskPath(taskId));

/** @param {string} taskId @param {number} [before] @returns {Resource<{events: Api.LogEvent[], more: boolean}>} */
export const readEvents = (taskId, before) =>
  read(`${taskPath(taskId)}/events?limit=100${before ? `&before=${before}` : ''}`);

/** @param {string} taskId @param {boolean} growing @returns {Resource<{logs: {name: string, text: string}[]}>} */
export const readOutput = (taskId, growing) =>
  read(`${taskPath(taskId)}/output`, { every: growing ? 1000 : undefined });

/**
 * A change in review is held: an approval names the tree on screen, so that must not change unnoticed.
 * @param {Api.Task} task
 * @returns {Resource<Api.Diff>}
 */
export const readDiff = ({ taskId, state }) =>
  read(`${taskPath(taskId)}/diff`, {
    costly: true,
    hold: state === 'REVIEW',
    every: state === 'RUNNING' ? 3000 : undefined,
  });
