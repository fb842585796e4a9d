#include "views.hpp"

#include <fmt/format.h>

#include "control_room/sys/text.hpp"

namespace control_room::cli {
namespace {

using commands::View;

Colour colour_of_patch_line(std::string_view line) {
  if (line.starts_with("diff --git") || line.starts_with("+++ ") || line.starts_with("--- "))
    return Colour::Bold;
  if (line.starts_with("@@")) return Colour::Cyan;
  if (line.starts_with('+')) return Colour::Green;
  return line.starts_with('-') ? Colour::Red : Colour::Plain;
}

// A pipe gets the exact bytes, since `cd` or `git apply` may be at its other end.
std::string render_text(const Json& body, Screen screen) {
  const bool patch = body.contains("diff");
  auto text = body.back().get<std::string>();
  if (!patch && !text.ends_with('\n')) text += '\n';
  if (!screen.terminal) return text;
  Page page(screen);
  for (auto line : sys::split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    page.line(line, patch ? colour_of_patch_line(line) : Colour::Plain);
  }
  return std::move(page).text();
}

void show_output(Page& page, const Json& body) {
  for (const auto& log : member(body, "logs")) {
    page.line(text_at(log, "name"), Colour::Bold);
    const auto text = text_at(log, "text");
    text.empty() ? page.line("It printed nothing.", Colour::Dim) : page.line(sys::trim(text));
  }
  if (member(body, "logs").empty())
    page.line("No agent or check has run for " + text_at(body, "taskId") + ".");
}

void show_address(Page& page, const Json& body) {
  const auto url = text_at(body, "url");
  page.line(body.contains("token") ? "The board is at " + url + "#token=" + text_at(body, "token")
                                   : "The board is at " + url + "; sign in with your CONTROL_ROOM_TOKEN.");
}

void show_init(Page& page, const Json& body) {
  const char* verb = member(body, "created") == true
                         ? "Set up"
                         : (member(body, "movedFrom").is_null() ? "Checked" : "Relinked");
  page.line(fmt::format("{} ControlRoom in {}; approved work lands on {}.", verb,
                        text_at(body, "projectRoot"), text_at(body, "baseBranch")));
  for (const auto& [key, path] : {std::pair{"routing", "agentsPath"}, {"worktreeIgnore", "ignorePath"}}) {
    const auto& file = member(body, key);
    if (file.contains("error")) page.line("warning: " + text_at(file, "error"), Colour::Yellow);
    if (member(file, "updated") == true) page.line("Updated " + text_at(file, path) + ".");
  }
  if (member(body, "created") == true)
    page.line("Next: `control-room add NAME`, or describe a change in a new Codex thread.", Colour::Dim);
}

void show_joined(Page& page, const Json& body) {
  const auto& task = member(body, "task");
  const auto id = text_at(task, "taskId");
  if (member(body, "created") == true)
    return page.line(fmt::format("Added {}: {}", id, text_at(task, "semanticName")));
  page.line(fmt::format("This is {}: {}. It is {}. {}", id, text_at(task, "semanticName"),
                        text_at(task, "state"), text_at(body, "nextStep")));
  if (body.contains("context")) page.line("\n" + text_at(body, "context"));
}

void show_titles(Page& page, const Json& body) {
  std::vector<Row> rows;
  for (const auto& title : member(body, "titles"))
    rows.push_back({{text_at(title, "title")}, {text_at(title, "threadId"), Colour::Dim}});
  page.table(rows);
}

void show_brief(Page& page, const Json& body) {
  page.line(text_at(body, "taskId") + " " + text_at(body, "semanticName"), Colour::Bold);
  page.table(
      {{{"Workspace", Colour::Dim}, {text_at(body, "workspacePath")}},
       {{"Branch", Colour::Dim}, {text_at(body, "workerBranch") + ", from " + text_at(body, "baseBranch")}}});
  page.table(card_rows(member(body, "card")));
  page.line(text_at(body, "instruction"));
}

void show_installation(Page& page, const Json& body) {
  const bool updated = member(body, "updated") == true;
  if (member(body, "installed") == true) {
    page.line(fmt::format("{} {}, with its rule in {}.",
                          updated ? "Installed the skill in" : "The skill is already current in",
                          text_at(body, "skillPath"), text_at(body, "rulesPath")));
    if (updated) page.line("Restart Codex, then send `$control-room init` in your project.");
  } else {
    page.line(updated ? "Removed the skill, its rule and its hooks. Your projects' state is untouched."
                      : "Nothing is installed.");
  }
  for (const auto& note : member(body, "notes")) page.line(note.get<std::string>(), Colour::Yellow);
}

void show_doctor(Page& page, const Json& body) {
  std::vector<Row> rows;
  for (const auto& check : member(body, "checks")) {
    const auto status = text_at(check, "status");
    const auto colour = status == "ok" ? Colour::Green : (status == "note" ? Colour::Yellow : Colour::Red);
    rows.push_back({{status, colour}, {text_at(check, "check")}, {text_at(check, "message")}});
    if (!member(check, "fix").is_null()) rows.push_back({{}, {}, {text_at(check, "fix"), Colour::Bold}});
  }
  page.table(rows);
}

void show_clean(Page& page, const Json& body) {
  std::vector<Row> rows;
  bool deletable = false;
  for (const auto& [kind, key] : {std::pair{"leftovers", "path"}, {"refs", "ref"}}) {
    for (const auto& item : member(body, kind)) {
      const bool in_use = member(item, "inUse") == true;
      const bool deleted = member(item, "deleted") == true;
      deletable = deletable || (!in_use && !deleted);
      rows.push_back({{text_at(item, "taskId")},
                      {in_use ? "in use" : (deleted ? "deleted" : "kept"), Colour::Dim},
                      {text_at(item, key)}});
    }
  }
  page.table(rows);
  if (rows.empty()) page.line("Nothing is set aside.");
  if (deletable)
    page.line("`control-room clean --delete` deletes those that are not in use, for good.", Colour::Dim);
}

void show_all_overlaps(Page& page, const Json& overlaps) {
  show_overlaps(page, overlaps);
  if (overlaps.empty()) page.line("No active task's changes meet another's, or the base's.");
}

void show_settings(Page& page, const Json& body) {
  const bool is_set = member(body, "value").is_string();
  if (member(body, "changed") == true) {
    page.line(text_at(body, "name") + (is_set ? " is now: " + text_at(body, "value") : " is no longer set."));
    if (body.contains("hint")) page.line(text_at(body, "hint"), Colour::Yellow);
    return;
  }
  if (is_set) page.line(text_at(body, "value"));
  std::vector<Row> rows;
  for (const auto& [name, value] : member(body, "settings").items())
    rows.push_back({{name}, {value.get<std::string>()}});
  page.table(rows);
}

}  // namespace

std::string render(View view, const commands::Reply& reply, Screen screen) {
  Page page(screen);
  const auto& body = reply.body;
  if (view == View::Log && body.contains("output"))
    return sys::printable(text_at(body, "output"), sys::Layout::Lines);
  switch (view) {
      // clang-format off
    case View::Json:         return to_text(body) + "\n";
    case View::Text:         return render_text(body, screen);
    case View::Init:         show_init(page, body); break;
    case View::Joined:       show_joined(page, body); break;
    case View::Status:       show_status(page, body); break;
    case View::Queue:        show_queue(page, body); break;
    case View::Log:          (body.contains("logs") ? show_output : show_log)(page, body); break;
    case View::Titles:       show_titles(page, body); break;
    case View::Brief:        show_brief(page, body); break;
    case View::Settled:      show_settlement(page, reply); break;
    case View::Installation: show_installation(page, body); break;
    case View::Doctor:       show_doctor(page, body); break;
    case View::Clean:        show_clean(page, body); break;
    case View::Settings:     show_settings(page, body); break;
    case View::Checks:       show_checks(page, member(body, "checks")); break;
    case View::Overlaps:     show_all_overlaps(page, member(body, "overlaps")); break;
    case View::Facts:        show_facts(page, body); break;
    case View::Documents:    show_documents(page, body); break;
    case View::Inbox:        show_inbox(page, body); break;
    case View::Telemetry:    show_telemetry(page, body); break;
    case View::Projects:     show_projects(page, body); break;
    case View::Schedules:    show_schedules(page, body); break;
    case View::Threads:      show_threads(page, body); break;
    case View::Address:      show_address(page, body); break;
    case View::Work:         show_news(page, body); break;
      // clang-format on
  }
  return std::move(page).text();
}

}  // namespace control_room::cli
