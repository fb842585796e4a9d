// `approve` is an event. With --all it approves every task that is in review, in landing order.
#include "control_room/commands/event_commands.hpp"
#include "control_room/dispatch/authority.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/views/notice_text.hpp"

namespace control_room::approve_command {
namespace {

constexpr Option all{.name = "--all",
                     .help = "Every task in review, in the inbox's order; it asks first",
                     .terminal_only = true};
constexpr Option yes{.name = "--yes", .help = "With --all, do not ask", .terminal_only = true};

struct Preview {
  std::vector<Need> reviews;
};

void to_json(Json& json, const Preview& preview) { json["reviews"] = preview.reviews; }

void show(Page& page, const Preview& preview) {
  std::vector<Row> rows;
  rows.reserve(preview.reviews.size());
  for (const auto& review : preview.reviews) {
    const auto& task = review.task;
    rows.push_back({{task.id.text()},
                    {task.proposed_subject.empty() ? task.name : task.proposed_subject},
                    {describe_review(review), Colour::Dim}});
  }
  page.table(rows);
}

Reply approve_all(const Invocation& call, const std::vector<EventKind>& kinds) {
  if (call.has(tasks_argument) || call.has(task_option))
    throw Error(ErrorCode::Usage, "--all does not go with a task.", "Leave one of them out.");
  auto project = open_project(call, Access::Write);
  Preview preview{load_inbox(project)};
  std::erase_if(preview.reviews, [](const Need& need) { return need.kind != NeedKind::Review; });
  if (preview.reviews.empty())
    throw Error(ErrorCode::NothingToReview, "No task is in review.",
                "`control-room queue` shows where each stands.");

  std::vector<Event> events;
  for (const auto& review : preview.reviews) {
    events.push_back(read_event_for(project, call, kinds, review.task.id));
    events.back().set_revision(review.task.reviewed_revision);
  }
  const Error unconfirmed(ErrorCode::NotConfirmed, "Nothing was approved.", "Answer y, or add --yes.");
  if (!call.has(yes) && (!call.confirm || is_automatic(project, call.caller)))
    return reply_with(std::move(preview), unconfirmed);
  if (!call.caller.reads_json) call.emit(reply_with(preview));
  if (!call.has(yes) &&
      !call.confirm(events.size() == 1 ? "Land it?"
                                       : sys::format("Land these {}, in this order?", events.size())))
    return {.failure = unconfirmed};
  return request_several(project, call, events);
}

}  // namespace

Command define() {
  auto command = everyday_command(EventKind::Approve, {all, yes});
  command.examples.insert(command.examples.end(), {"approve T2 T3", "approve --all --yes"});
  command.run = [request = command.run, kinds = command.events](const Invocation& call) {
    return call.has(all) ? approve_all(call, kinds) : request(call);
  };
  return command;
}

}  // namespace control_room::approve_command
