// Denies a patch to a project unless it comes from a task that is at work, and stays in that task's
// workspace. Shell commands are outside the guard: what they write cannot be known from their text.
#include <map>

#include "briefing.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "hook_handlers.hpp"

namespace control_room::codex {
namespace {

// A link is judged both where it stands and where it leads.
std::vector<fs::path> list_targets(const fs::path& folder, const std::string& patch) {
  std::vector<fs::path> targets;
  for (const auto raw : sys::split(patch, '\n')) {
    if (raw.starts_with('+') || raw.starts_with('-') || raw.find("*** ") == std::string_view::npos) continue;
    const auto line = sys::trim(raw);
    for (const std::string_view header :
         {"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"}) {
      if (!line.starts_with(header)) continue;
      const auto named = (folder / sys::trim(line.substr(header.size()))).lexically_normal();
      std::error_code unreachable;
      targets.push_back(fs::weakly_canonical(named.parent_path(), unreachable) / named.filename());
      if (fs::is_symlink(named, unreachable)) targets.push_back(sys::follow_links(named));
    }
  }
  return targets;
}

// The project that holds `file`, looking outward past submodules and nested repositories.
std::optional<Location> find_location(const fs::path& file) {
  for (auto checkout = git::find_enclosing_checkout(file.parent_path()); checkout;) {
    if (git::find_primary_checkout(*checkout)) {
      auto location = locate(checkout->folder, "");
      if (!location.in_foreign_worktree && fs::exists(location.database())) return location;
    }
    if (!checkout->folder.has_relative_path()) break;
    checkout = git::find_enclosing_checkout(checkout->folder.parent_path());
  }
  return std::nullopt;
}

// Empty if the patch may go ahead.
std::string find_objection(Project& project, const Membership& membership,
                           const std::vector<fs::path>& files) {
  if (membership.role == Role::Console)
    return "The Control Room console never edits the project. Make the change in a task's own thread.";
  if (membership.role == Role::Unregistered) {
    return "This thread has no ControlRoom task, so it cannot edit the project. Run `control-room join "
           "'Name'`, then ask the user to say Enqueue or Run now. The user can opt out with `$control-room "
           "exclude`.";
  }
  const auto& task = membership.task.value();
  if (!task.is_editable()) {
    return sys::format("{} is {}, so it cannot edit the project. That is for the user to change. {}",
                       task.id.text(), name_of(task.state), next_step(task));
  }
  if (task.state == TaskState::Review && !task.agent.empty())
    return sys::format("{0} is an agent's task, in review. `control-room join --task {0}` takes it over.",
                       task.id.text());
  const auto workspace = fs::weakly_canonical(project.workspace_of(task));
  const auto card = project.load_notes(task.id).card;
  for (const auto& file : files) {
    if (sys::is_within(file, workspace) && !sys::is_within(file, workspace / ".control-room")) {
      const auto path = file.lexically_relative(workspace).string();
      const auto scope = scope_of(card, path);
      if (scope == Scope::Inside) continue;
      return sys::format(
          "{} is {} the card of {}. `control-room card` shows its scope, which only the user can widen.",
          sys::printable(path), scope == Scope::Forbidden ? "forbidden by" : "outside the scope on",
          task.id.text());
    }
    return sys::format("{} is outside the workspace of {}. Edit only in {}{}.", sys::printable(file.string()),
                       task.id.text(), workspace.string(),
                       task.mode == WorkspaceMode::Shared ? ", and not in its .control-room folder" : "");
  }
  return "";
}

}  // namespace

HookAnswer on_patch(const HookEvent& event, const std::string& patch) {
  std::map<fs::path, std::vector<fs::path>> by_project;
  for (auto& file : list_targets(fs::weakly_canonical(event.folder), patch)) {
    if (const auto location = find_location(file))
      by_project[location->primary.folder].push_back(std::move(file));
  }
  for (const auto& [root, files] : by_project) {
    auto project = Project::require(locate(root, ""), Access::Write);
    const auto membership = load_membership(project, event.thread);
    if (membership.role == Role::Excluded) continue;
    const bool side_chat = project.find_turn(event.thread).value_or(Turn{}).side_chat;
    if (const auto objection = side_chat ? side_chat_notice : find_objection(project, membership, files);
        !objection.empty())
      return {.denial = objection};
    update_turn(project, event.thread, [](Turn& turn) { turn.edited_files = true; });
    if (membership.task.value().state == TaskState::Review)
      run_as(project, event.thread, require_command("rework"), {}, Audience::Nobody);
  }
  return {};
}

}  // namespace control_room::codex
