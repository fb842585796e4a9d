// The parts of the API's replies that the page reads.

/**
 * @typedef {'PLANNING'|'QUEUED'|'RUNNING'|'REVIEW'|'APPROVED'|'BLOCKED'|'PAUSED'|'DONE'|'CANCELED'} TaskState
 *
 * @typedef {object} Task
 * @property {string} taskId
 * @property {number} number
 * @property {string} semanticName
 * @property {TaskState} state
 * @property {TaskState | null} blockedFromState
 * @property {string | null} blockedReason
 * @property {boolean} awaitingUser
 * @property {number | null} queuedPosition
 * @property {string[]} dependencies
 * @property {Wait[]} waits
 * @property {string[]} actions
 * @property {string | null} threadId
 * @property {string | null} branchName
 * @property {'shared' | 'isolated'} workspaceMode
 * @property {string | null} committedCommit
 * @property {boolean} [workspaceMissing]
 * @property {string} [agent]
 * @property {string[]} [standsOn]
 * @property {Check[]} [checks]
 *
 * @typedef {{reason: string, text: string, taskIds?: string[]}} Wait
 * @typedef {{name: string, passed: boolean, cached?: boolean, seconds?: number, failure?: string}} Check
 * @typedef {{goal: string | null, read: string[], allow: string[], forbid: string[], doneWhen: string[]}} Card
 * @typedef {{approvedBy: {user: string, channel: string}, approvedAt: string, commit: string, checksSkipped: boolean}} Landing
 *
 * @typedef {object} Decision
 * @property {string} decisionId
 * @property {string} decision
 * @property {string} rationale
 * @property {string} confidence
 * @property {string} impact
 * @property {string | null} evidence
 * @property {string | null} alternatives
 * @property {string | null} uncertainty
 * @property {string | null} supersededByDecisionId
 * @property {'active' | 'unresolved' | 'superseded'} status
 *
 * @typedef {object} Packet
 * @property {Record<string, string> | null} baseline
 * @property {Record<string, string> | null} final
 * @property {string[]} changedFields
 * @property {string} [tree]
 * @property {{subject: string}[]} [commits]
 * @property {string[]} [undecidedFiles]
 * @property {string[]} [ignoredSourceFiles]
 * @property {Decision[]} decisions
 * @property {string[]} unresolvedDecisionIds
 * @property {string | null} [summary]
 * @property {string[]} [outOfScopeFiles]
 * @property {string[]} [forbiddenFiles]
 * @property {string[]} [openConflicts]
 * @property {string[]} [preexistingFilesInCommit]
 *
 * @typedef {object} TaskDetail
 * @property {Task} task
 * @property {Packet} reviewPacket
 * @property {Card | null} card
 * @property {Landing[]} landings
 * @property {{results: Check[]} | null} checks
 * @property {string[]} requestedChanges
 *
 * @typedef {object} Need
 * @property {'review' | 'answer' | 'permission' | 'unblock'} need
 * @property {Task} task
 * @property {string | null} text
 * @property {string | null} commitMessage
 * @property {string | null} problem
 * @property {PermissionRequest | null} request
 *
 * @typedef {object} PermissionRequest
 * @property {string} requestId
 * @property {'command' | 'files'} kind
 * @property {string} text
 * @property {string | null} folder
 * @property {string | null} reason
 * @property {string} expiresAt
 *
 * @typedef {object} Schedule
 * @property {string} scheduleId
 * @property {string} name
 * @property {string} every
 * @property {string} agent
 * @property {string} goal
 * @property {boolean} paused
 * @property {string | null} lastRunAt
 * @property {string | null} lastTaskId
 * @property {string | null} nextRunAt
 *
 * @typedef {object} LogEvent
 * @property {number} sequence
 * @property {string} createdAt
 * @property {string} kind
 * @property {Record<string, unknown>} payload
 * @property {{action?: string, error?: string | {message: string}, commit?: string, conflicts?: string[]} | null} result
 *
 * @typedef {Record<TaskState, number>} StateCounts
 * @typedef {{projectId: string, name: string, projectRoot: string, stateCounts: StateCounts}} Project
 * @typedef {{projectId: string, projectRoot: string, baseBranch: string, agents: string[], working: boolean, stateCounts: StateCounts}} Status
 * @typedef {{tree: string, diff: string}} Diff
 * @typedef {{taskIds: string[], files: string[], conflict: boolean, conflicts: string[]}} Overlap
 * @typedef {{path: string, state: string, taskId: string | null, changedFiles: string[]}} ProjectDocument
 * @typedef {{date: string, landed: number, waitingSeconds: number, runningSeconds: number, reviewSeconds: number}} Day
 * @typedef {{days: Day[], landed: number, medianSeconds: Record<'waiting' | 'running' | 'review', number | null>}} Telemetry
 * @typedef {{task?: Task, warnings?: string[], result?: {conflicts?: string[]}}} CommandReply
 */
export {};
