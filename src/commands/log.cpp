#include "control_room/dispatch/command.hpp"
#include "control_room/project/log_files.hpp"
#include "control_room/protocol/request_results.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/reports/history.hpp"
#include "control_room/sys/rolling_log.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/views/review_text.hpp"
#include "control_room/views/task_text.hpp"

namespace control_room::log_command {
namespace {

constexpr Option limit{"--limit", "N", "How many entries; the latest 100 by default"};
constexpr Option kind{"--kind", "KIND", "Only entries of this kind, such as LANDED"};
constexpr Option before{"--before", "N", "Only those before this sequence number"};
constexpr Option after{"--after", "N", "The first ones after this sequence number"};
constexpr Option output{"--output", "", "Instead, what the task's agent and checks printed"};
constexpr Option follow{.name = "--follow",
                        .help = "Go on showing entries, and the task's agent, as they happen",
                        .terminal_only = true,
                        .streams = true};

struct Entries {
  std::vector<LogEntry> entries;
  std::optional<bool> has_more;  // not said while following
};

void to_json(Json& json, const Entries& logged) {
  json["events"] = logged.entries;
  if (logged.has_more) json["more"] = *logged.has_more;
}

std::string describe_payload(const Fields& payload) {
  std::vector<std::string> details;
  for (const auto& [key, value] : payload) {
    const bool speaks_for_itself =
        key == "name" || key == "commitMessage" || key == "reason" || key == "decision";
    if (speaks_for_itself) return value;
    if (key != "userRequestId") details.push_back(in_words(key) + (value == "true" ? "" : ": " + value));
  }
  return sys::join(details, "; ");
}

std::string describe_outcome(const Outcome& logged) {
  if (const auto* error = logged.error()) return error->what();
  std::vector<std::string> details;
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) details.push_back(label + text);
  };
  if (const auto* released = logged.as<outcome::Released>()) {
    add("kept in ", released->worktree);
    add("kept in ", released->leftovers);
  } else if (const auto* landed = logged.as<outcome::Landed>()) {
    add("kept in ", landed->saved_commits);
    if (landed->record) add("", describe_landing(*landed->record));
  } else if (const auto* synced = logged.as<outcome::Synced>()) {
    add("kept in ", synced->saved_commits);
    add("conflicts in ", sys::abbreviate_list(synced->conflicts));
  } else if (const auto* conflicted = logged.as<outcome::Conflicted>()) {
    add("conflicts in ", sys::abbreviate_list(conflicted->conflicts));
  } else if (const auto* resolved = logged.as<outcome::Resolved>()) {
    add("conflicts in ", sys::abbreviate_list(resolved->conflicts));
  }
  return sys::join(details, "; ");
}

Row entry_row(const LogEntry& entry) {
  const auto row = [&](const std::string& what, bool failed, const std::string& details) {
    return Row{
        {entry.created_at.substr(0, std::string_view("2027-01-02T07:19:14").size()) + "Z", Colour::Dim},
        {entry.task.text(), Colour::Bold},
        {in_words(what), failed ? Colour::Red : Colour::Plain},
        {sys::shorten(details, longest_cell), Colour::Dim}};
  };
  if (entry.is_pending()) return row(entry.kind + " (pending)", false, describe_payload(entry.payload));
  if (const auto logged = read_outcome(entry))
    return row(entry.kind, logged->error() != nullptr, describe_outcome(*logged));
  const auto result = read_result(entry);
  if (result.rejection) return row(entry.kind + " (rejected)", true, result.rejection->what());
  return row(result.effect_name.empty() ? entry.kind : result.effect_name, false,
             describe_payload(entry.payload));
}

void show(Page& page, const Entries& logged) {
  std::vector<Row> rows;
  for (const auto& entry : logged.entries) rows.push_back(entry_row(entry));
  page.table(rows);
  if (rows.empty()) page.line("The log has no such entries.");
}

struct Printed {
  TaskId task;
  std::vector<std::pair<std::string, std::string>> logs;  // each name, with its text
};

void to_json(Json& json, const Printed& printed) {
  json = {{"taskId", printed.task}, {"logs", Json::array()}};
  for (const auto& [name, text] : printed.logs) json["logs"].push_back({{"name", name}, {"text", text}});
}

void show(Page& page, const Printed& printed) {
  for (const auto& [name, text] : printed.logs) {
    page.line(name, Colour::Bold);
    text.empty() ? page.line("It printed nothing.", Colour::Dim) : page.line(sys::trim(text));
  }
  if (printed.logs.empty()) page.line("No agent or check has run for " + printed.task.text() + ".");
}

Printed read_output(Project& project, TaskId task) {
  Printed printed{task};
  const auto add = [&](const std::string& name, const fs::path& file) {
    if (sys::is_present(file))
      printed.logs.emplace_back(name, sys::without_styling(sys::LogReader(file).read_more()));
  };
  add("agent", agent_log_file(project, task));
  for (const auto& check : list_checks(project.load_settings()))
    add("check " + check.name, check_log_file(project, task, check.name));
  return printed;
}

struct MoreOutput {
  std::string text;
};

void to_json(Json& json, const MoreOutput& more) { json["output"] = more.text; }
void show(Page& page, const MoreOutput& more) { page.fragment(more.text); }

// Following a task ends when it has finished and given up its workspace. Following the project never does.
void follow_log(Project& project, LogFilter filter, const Invocation& call) {
  sys::LogReader agent(filter.task ? agent_log_file(project, *filter.task) : fs::path());
  for (bool last_round = false; !last_round;) {
    const auto version = project.version();
    if (filter.task) {
      const auto task = project.require_task(*filter.task);
      last_round = task.is_finished() && task.git_work == GitWork::None;
    }
    auto entries = load_history(project, filter).entries;
    // A request is told once it has its result.
    entries.erase(std::find_if(entries.begin(), entries.end(), std::mem_fn(&LogEntry::is_pending)),
                  entries.end());
    filter.after = entries.empty() ? filter.after.value_or(0) : entries.back().sequence;
    filter.limit = INT32_MAX;
    if (!entries.empty()) call.emit(reply_with(Entries{std::move(entries)}));

    const auto has_changed = [&] {
      if (const auto text = agent.read_more(); !text.empty())
        call.emit(reply_with(MoreOutput{sys::without_styling(text)}));
      return last_round || project.version() != version;
    };
    sys::wait_until(has_changed, std::chrono::hours(1));
  }
}

std::optional<TaskId> find_logged_task(Project& project, const Invocation& call) {
  if (const auto named = find_named_task(project, call)) return named;
  if (project.location().worktree_task) return project.location().worktree_task;
  const auto own = project.find_task_of_thread(call.caller.thread);
  return own ? std::optional(own->id) : std::nullopt;
}

Reply run(const Invocation& call) {
  constexpr std::int64_t most_entries = 1'000'000;
  LogFilter filter{.kind = sys::ascii_upper(call.value(kind)),
                   .after = call.number(after, 0),
                   .before = call.number(before, 1)};
  filter.limit = call.number(limit, 1, most_entries).value_or(filter.limit);
  auto project = open_project(call, Access::Read);
  if (call.has(output) && !call.has(follow))
    return reply_with(read_output(project, require_task(project, call).id));

  filter.task = find_logged_task(project, call);
  if (call.has(follow)) {
    follow_log(project, filter, call);
    return {};
  }
  auto page = load_history(project, filter);
  return reply_with(Entries{std::move(page.entries), page.has_more});
}

}  // namespace

Command define() {
  return {.name = "log",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "Show what happened to a task, or to all",
          .examples = {"log", "log T3 --limit 10", "log T3 --follow"},
          .options = {reworded(task_argument, "Only this task"), task_option, limit, kind, before, after,
                      output, follow},
          .run = run};
}

}  // namespace control_room::log_command
