// How the task's worker thinks: its mental model, and the decisions that it took.
/** @import { Decision, TaskDetail } from '../core/types.js' */
import { h } from '../core/dom.js';
import { badge, emptyState, facts, section } from '../ui/controls.js';
import { inWords } from '../ui/text.js';

/** @param {TaskDetail} detail */
export function modelTab({ reviewPacket: { baseline, final, changedFields } }) {
  if (!final)
    return emptyState(
      'document',
      'No mental model',
      'Before its first edit, a worker records how it sees the task with `control-room model`.',
    );
  return h(
    'div.stack',
    {},
    Object.entries(final).map(([name, text]) => {
      const changed = changedFields.includes(name);
      return section(
        [inWords(name).replace('Non ', 'Non-'), changed && badge('warning', 'Changed')],
        h('p.prose', {}, text),
        changed && h('blockquote.prose.muted', {}, h('strong', {}, 'At first: '), baseline?.[name]),
      );
    }),
  );
}

/** @param {Decision} decision */
function decisionView(decision) {
  const { decisionId, status, confidence, impact } = decision;
  return h(
    'article.decision',
    { key: decisionId, class: status },
    h(
      'div.badges',
      {},
      h('span.task-id', {}, decisionId),
      status === 'unresolved' && badge('warning', 'Unresolved'),
      status === 'superseded' && badge('planning', `Superseded by ${decision.supersededByDecisionId}`),
      badge(confidence === 'low' ? 'warning' : 'plain', `${inWords(confidence)} confidence`),
      badge('plain', `${inWords(impact)} impact`),
    ),
    h('h3.prose', {}, decision.decision),
    facts([
      ['Why', decision.rationale],
      ['Evidence', decision.evidence],
      ['Alternatives', decision.alternatives],
      ['Unknown', decision.uncertainty],
    ]),
  );
}

/** @param {TaskDetail} detail */
export function decisionsTab({ reviewPacket: { decisions } }) {
  if (decisions.length === 0)
    return emptyState(
      'question',
      'No decisions',
      'Choices that a worker records with `control-room decide` appear here, the least certain first.',
    );
  return h('div.stack', {}, decisions.map(decisionView));
}
