#include "control_room/knowledge/context.hpp"

#include <algorithm>

#include "control_room/records/change_requests.hpp"
#include "control_room/records/knowledge_records.hpp"
#include "control_room/records/review_record.hpp"
#include "control_room/records/workspace_record.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

using Items = std::vector<std::string>;

// Higher is kept longer.
enum Importance {
  Lessons,
  QueueOrder,
  Reports,
  SettledDecisions,
  Checkpoint,
  WorktreeSetup,
  Model,
  OpenDecisions,
  TaskCard,
  Requirements,
  Objective,
  RequestedChanges,
  NextStep
};

Items newest_first(const std::vector<Fact>& facts, FactKind kind) {
  Items items;
  for (const auto& fact : facts) {
    if (fact.kind == kind) items.push_back(fact.text + " (" + fact.id + ")");
  }
  std::reverse(items.begin(), items.end());
  return items;
}

Items describe_card(const Card& card) {
  Items items;
  if (!card.goal.empty()) items.push_back("Goal: " + card.goal);
  for (const auto& list : card_lists) {
    if (!(card.*list.items).empty())
      items.push_back(sys::format("{}: {}", list.label, sys::join(card.*list.items, "; ")));
  }
  return items;
}

Items describe_decisions(const ReviewedNotes& reviewed, DecisionStatus status) {
  Items items;
  for (const auto& decision : reviewed.decisions) {
    if (decision.status != status) continue;
    items.push_back(sys::format("{} ({} confidence): {}\nWhy: {}{}", decision.id,
                                name_of(decision.confidence), decision.text, decision.rationale,
                                decision.uncertainty.empty() ? "" : "\nUnknown: " + decision.uncertainty));
  }
  return items;
}

Items describe_reports(Project& project, const Task& task) {
  Items items;
  for (const auto id : task.dependencies) {
    const auto dependency = project.require_task(id);
    if (dependency.state != TaskState::Done) continue;
    const auto summary = load_review_summary(project, id);
    items.push_back(
        sys::format("{} {}{}{}", id.text(), dependency.name,
                    dependency.landed_commit.empty() ? "" : ", landed as " + dependency.landed_commit.brief(),
                    summary.empty() ? "" : ": " + summary));
  }
  return items;
}

Items describe_tasks_below(Project& project, const Task& task) {
  Items items;
  for (const auto id : task.stands_on) {
    const auto summary = load_review_summary(project, id);
    items.push_back(sys::format("{} {}{}", id.text(), project.require_task(id).name,
                                summary.empty() ? "" : ": " + summary));
  }
  return items;
}

Items describe_queue(Project& project) {
  constexpr std::int64_t most = 20;
  Items items;
  for (const auto& task : project.load_queue(most + 1)) {
    items.push_back(task.queue_position > most
                        ? "and more; `control-room queue` lists them"
                        : sys::format("{} {}: {}", task.id.text(), name_of(task.state), task.name));
  }
  return items;
}

Items describe_next_step(Project& project, const Task& task, const Notes& notes) {
  Items items;
  if (task.state == TaskState::Running) {
    if (task.has_chat() && notes.baseline_model.empty())
      items.emplace_back("Before any edit, record a mental model with `control-room model`.");
    items.push_back(std::string(task.agent.empty() ? "Implement the agreed plan" : "Reach the goal") +
                    ", changing files only in " + project.workspace_of(task).string() +
                    ". Do not stage or commit.");
  }
  if (task.state != TaskState::Running || task.agent.empty()) items.push_back(next_step(task));
  if (task.state == TaskState::Blocked) items.push_back("It is blocked: " + task.blocked_reason);
  return items;
}

void add_task_sections(Project& project, const Task& task, std::vector<ContextSection>& sections) {
  const auto notes = project.load_notes(task.id);
  const auto reviewed = review_notes(notes);
  const auto setup_failure = task.has_workspace ? load_setup_failure(project, task.id) : "";
  Items model;
  for (const auto& [key, text] : model_fields) {
    if (!notes.final_model.empty()) model.push_back(sys::format("{}: {}", key, notes.final_model.*text));
  }
  sections.insert(
      sections.end(),
      {{"Card", TaskCard, describe_card(notes.card)},
       {"Requested changes", RequestedChanges, load_open_change_requests(project, task.id)},
       {"Worktree set-up", WorktreeSetup, setup_failure.empty() ? Items() : Items{setup_failure}},
       {"Mental model", Model, std::move(model)},
       {"Unresolved decisions", OpenDecisions, describe_decisions(reviewed, DecisionStatus::Unresolved)},
       {"Decisions", SettledDecisions, describe_decisions(reviewed, DecisionStatus::Active)},
       {"Built on these, which land first", Reports, describe_tasks_below(project, task)},
       {"Finished dependencies", Reports, describe_reports(project, task)}});
}

}  // namespace

Context build_context(Project& project, const std::optional<Task>& task, std::size_t most_bytes) {
  const auto facts = load_facts(project);
  auto checkpoints = newest_first(facts, FactKind::Checkpoint);
  checkpoints.resize(std::min<std::size_t>(checkpoints.size(), 1));
  std::vector<ContextSection> sections{
      {"Objective", Objective, newest_first(facts, FactKind::Objective)},
      {"Requirements", Requirements, newest_first(facts, FactKind::Requirement)}};
  if (task) add_task_sections(project, *task, sections);
  sections.insert(sections.end(), {{"Latest checkpoint", Checkpoint, std::move(checkpoints)},
                                   {"Lessons", Lessons, newest_first(facts, FactKind::Lesson)},
                                   {"Queue", QueueOrder, describe_queue(project)},
                                   {"Next step", NextStep,
                                    task ? describe_next_step(project, *task, project.load_notes(task->id))
                                         : Items{"`control-room context T` gives one task's."}}});
  const auto opening =
      task
          ? sys::format("# {} {}\n{}{}, for the base branch {}.\n", task->id.text(), task->name,
                        name_of(task->state),
                        task->has_workspace ? " on " + worker_branch(task->id).name : "", project.base().name)
          : sys::format("# {}\nApproved work lands on {}.\n",
                        sys::printable(project.root().filename().string()), project.base().name);
  return fit_context(opening, std::move(sections), most_bytes);
}

}  // namespace control_room
