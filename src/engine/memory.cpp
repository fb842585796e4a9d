#include "control_room/engine/memory.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "control_room/domain/card.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/inbox.hpp"
#include "control_room/sys/clock.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

using Items = std::vector<std::string>;

// Higher is kept longer.
enum Importance {
  Lessons,
  QueueOrder,
  Reports,
  SettledDecisions,
  Checkpoint,
  Setup,
  Model,
  OpenDecisions,
  Card,
  Requirements,
  Objective,
  RequestedChanges,
  NextStep
};

Items newest_first(const std::vector<Fact>& facts, std::string_view kind) {
  Items items;
  for (const auto& fact : facts) {
    if (fact.kind == kind) items.push_back(fact.text + " (" + fact.id + ")");
  }
  std::reverse(items.begin(), items.end());
  return items;
}

Items describe_card(const Fields& card) {
  Items items;
  if (card.contains("goal")) items.push_back("Goal: " + card.at("goal"));
  for (const auto& [key, label] : card_lists) {
    if (card.contains(key))
      items.push_back(fmt::format("{}: {}", label, sys::join(card_list(card, key), "; ")));
  }
  return items;
}

Items describe_decisions(const ReviewPacket& packet, std::string_view status) {
  Items items;
  for (const auto& decision : packet.decisions) {
    if (decision.status != status) continue;
    const auto text = [&](const char* key) { return field_text(decision.fields, key); };
    items.push_back(fmt::format("{} ({} confidence): {}\nWhy: {}{}", decision.id, text("confidence"),
                                text("decision"), text("rationale"),
                                text("uncertainty").empty() ? "" : "\nUnknown: " + text("uncertainty")));
  }
  return items;
}

Items describe_reports(Project& project, const Task& task) {
  Items items;
  for (const auto id : task.dependencies) {
    const auto dependency = project.store().require_task(id);
    if (dependency.state != TaskState::Done) continue;
    const auto summary = load_review_summary(project, id);
    items.push_back(
        fmt::format("{} {}{}{}", id.text(), dependency.name,
                    dependency.landed_commit.empty() ? "" : ", landed as " + dependency.landed_commit.brief(),
                    summary.empty() ? "" : ": " + summary));
  }
  return items;
}

Items describe_queue(Project& project) {
  constexpr std::int64_t most = 20;
  Items items;
  for (const auto& task : project.store().load_queue(most + 1)) {
    items.push_back(task.queue_position > most
                        ? "and more; `control-room queue` lists them"
                        : fmt::format("{} {}: {}", task.id.text(), name_of(task.state), task.name));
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

void add_task_sections(Project& project, const Task& task, std::vector<CapsuleSection>& sections) {
  const auto notes = project.store().load_notes(task.id);
  const auto packet = review_packet(notes);
  const auto setup_failure =
      task.has_workspace ? text_at(project.store().load_document(task.id, "setup"), "failure") : "";
  Items model;
  for (const auto key : model_fields) {
    if (notes.final_model.contains(key))
      model.push_back(fmt::format("{}: {}", key, field_text(notes.final_model, key)));
  }
  sections.insert(sections.end(),
                  {{"Card", Card, describe_card(notes.card)},
                   {"Requested changes", RequestedChanges, load_open_change_requests(project, task.id)},
                   {"Worktree set-up", Setup, setup_failure.empty() ? Items() : Items{setup_failure}},
                   {"Mental model", Model, std::move(model)},
                   {"Unresolved decisions", OpenDecisions, describe_decisions(packet, "unresolved")},
                   {"Decisions", SettledDecisions, describe_decisions(packet, "active")},
                   {"Finished dependencies", Reports, describe_reports(project, task)}});
}

}  // namespace

std::vector<Fact> load_facts(Project& project) {
  std::set<std::string> forgotten;
  for (const auto& note : project.store().load_series(store::whole_project, "forgotten"))
    forgotten.insert(text_at(note, "id"));
  std::vector<Fact> facts;
  std::size_t number = 0;
  for (const auto& stored : project.store().load_series(store::whole_project, "fact")) {
    if (auto id = fmt::format("M{:03}", ++number); !forgotten.contains(id))
      facts.push_back({std::move(id), text_at(stored, "kind"), text_at(stored, "text")});
  }
  return facts;
}

Fact remember(Project& project, const std::string& kind, const std::string& text) {
  auto transaction = project.store().begin(Access::Write);
  const auto number = project.store().append_to_series(
      store::whole_project, "fact", {{"kind", kind}, {"text", text}, {"createdAt", sys::timestamp()}});
  transaction.commit();
  return {fmt::format("M{:03}", number), kind, text};
}

Fact forget(Project& project, const std::string& id) {
  const auto wanted = fmt::format(
      "M{:03}", parse_positive(id.starts_with('M') || id.starts_with('m') ? id.substr(1) : id).value_or(0));
  auto transaction = project.store().begin(Access::Write);
  for (auto& fact : load_facts(project)) {
    if (fact.id != wanted) continue;
    project.store().append_to_series(store::whole_project, "forgotten",
                                     {{"id", fact.id}, {"createdAt", sys::timestamp()}});
    transaction.commit();
    return std::move(fact);
  }
  throw Error("UNKNOWN_FACT", "No fact " + id + " is remembered.", "`control-room remember` lists them.");
}

Capsule build_context(Project& project, const std::optional<Task>& task, std::size_t most_bytes) {
  const auto facts = load_facts(project);
  auto checkpoints = newest_first(facts, "checkpoint");
  checkpoints.resize(std::min<std::size_t>(checkpoints.size(), 1));
  std::vector<CapsuleSection> sections{{"Objective", Objective, newest_first(facts, "objective")},
                                       {"Requirements", Requirements, newest_first(facts, "requirement")}};
  if (task) add_task_sections(project, *task, sections);
  sections.insert(sections.end(),
                  {{"Latest checkpoint", Checkpoint, std::move(checkpoints)},
                   {"Lessons", Lessons, newest_first(facts, "lesson")},
                   {"Queue", QueueOrder, describe_queue(project)},
                   {"Next step", NextStep,
                    task ? describe_next_step(project, *task, project.store().load_notes(task->id))
                         : Items{"`control-room context T` gives one task's."}}});
  const auto opening =
      task
          ? fmt::format("# {} {}\n{}{}, for the base branch {}.\n", task->id.text(), task->name,
                        name_of(task->state),
                        task->has_workspace ? " on " + worker_branch(task->id).name : "", project.base().name)
          : fmt::format("# {}\nApproved work lands on {}.\n",
                        sys::printable(project.root().filename().string()), project.base().name);
  return fit_capsule(opening, std::move(sections), most_bytes);
}

}  // namespace control_room::engine
