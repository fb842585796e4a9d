// Commands that set a project up and look after it.
#include <algorithm>

#include "authority.hpp"
#include "context.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/domain/project_text.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/engine/diagnosis.hpp"
#include "control_room/engine/notices.hpp"
#include "control_room/engine/project_files.hpp"
#include "control_room/engine/saved_work.hpp"
#include "control_room/engine/setup.hpp"
#include "control_room/engine/setup_advice.hpp"
#include "control_room/sys/suggestion.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"
#include "hook_settings.hpp"
#include "installation.hpp"

namespace control_room::commands {
namespace {

using engine::ProjectFile;

// Also gives `failure` the cause, if the file could not be updated.
Json update_file(const fs::path& root, ProjectFile file, std::optional<Error>& failure) {
  const auto state = engine::update_project_file(root, file);
  Json described{{"installed", !state.failure}, {"updated", !state.failure && !state.up_to_date}};
  described[file == ProjectFile::Ignore ? "ignorePath" : "agentsPath"] = state.path.string();
  if (file == ProjectFile::Ignore) described["pattern"] = ignore_pattern;
  if (state.failure) {
    described["error"] = state.failure->message_and_hint();
    failure = state.failure;
  }
  return described;
}

void change_setting(Project& project, const std::string& name, const std::string& value) {
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  const auto known = engine::list_channels(store.load_settings());
  store.save_setting(name, value);
  // A new channel is not told the project's whole history.
  for (const auto& channel : engine::list_channels(store.load_settings())) {
    if (std::find(known.begin(), known.end(), channel) == known.end())
      engine::save_cursor(project, channel, store.stints().last_sequence());
  }
  transaction.commit();
}

Json describe_saved(const std::vector<engine::SavedItem>& items, const char* key, bool deleting) {
  auto described = Json::array();
  for (const auto& item : items) {
    described.push_back({{"taskId", item.task.text()},
                         {key, item.name},
                         {"inUse", item.in_use},
                         {"deleted", deleting && !item.in_use}});
  }
  return described;
}

}  // namespace

Reply init(const Invocation& call) {
  engine::SetupRequest request;
  if (const char* option = "--control-room-thread"; call.has(option))
    request.console_thread = require_line(option, call.value(option), limits::key);
  if (const char* option = "--base-branch"; call.has(option))
    request.base = Branch{require_line(option, call.value(option), limits::key)};
  auto setup = engine::set_up(locate(call), request);
  auto& project = setup.project;

  std::optional<Error> partial_failure;  // reported in the body: the project itself is set up
  return {{{"created", setup.created},
           {"projectRoot", project.root().string()},
           {"movedFrom", text_or_null(setup.moved_from.value_or("").string())},
           {"controlRoomThreadId", text_or_null(project.record().console_thread)},
           {"controlRoomTitle", console_title},
           {"baseBranch", project.base().name},
           {"baseCommit", text_or_null(setup.base_commit.hex)},
           {"gitMode", "local-approval-commit"},
           {"databasePath", project.store().file().string()},
           {"routing", update_file(project.root(), ProjectFile::Instructions, partial_failure)},
           {"worktreeIgnore", update_file(project.root(), ProjectFile::Ignore, partial_failure)},
           {"userCommands", describe_chat_commands()}}};
}

Reply install_routing(const Invocation& call) {
  const auto project = open_project(call, Access::Write);
  Reply reply;
  reply.body = update_file(project.root(), ProjectFile::Instructions, reply.failure);
  reply.body["worktreeIgnore"] = update_file(project.root(), ProjectFile::Ignore, reply.failure);
  return reply;
}

Reply doctor(const Invocation& call) {
  std::vector<engine::Finding> findings{engine::diagnose_git(), diagnose_installation(), diagnose_hooks()};
  try {
    const auto more = engine::diagnose_project(locate(call));
    findings.insert(findings.end(), more.begin(), more.end());
  } catch (const Error& failure) {
    findings.push_back({"project", engine::Health::Fault, failure.what(), failure.hint()});
  }

  constexpr std::array statuses{"ok", "note", "fault"};
  auto checks = Json::array();
  std::optional<Error> fault;
  for (const auto& [check, health, message, remedy] : findings) {
    checks.push_back({{"check", check},
                      {"status", statuses.at(static_cast<std::size_t>(health))},
                      {"message", message},
                      {"fix", text_or_null(remedy)}});
    if (health == engine::Health::Fault && !fault) fault = Error("FAULT_FOUND", message, remedy);
  }
  return {{{"healthy", !fault}, {"checks", std::move(checks)}}, fault};
}

Reply clean(const Invocation& call) {
  const bool deleting = call.has("--delete");
  auto project = open_project(call, deleting ? Access::Write : Access::Read);
  const auto task = find_named_task(call);
  if (task) project.store().require_task(*task);
  const auto saved =
      deleting ? engine::delete_saved_work(project, task) : engine::list_saved_work(project, task);
  return {{{"leftovers", describe_saved(saved.leftovers, "path", deleting)},
           {"refs", describe_saved(saved.refs, "ref", deleting)}}};
}

Reply config(const Invocation& call) {
  const auto action = call.value("ACTION");
  const auto name = call.value("SETTING");
  const bool writes = action == "set" || action == "unset";
  if ((!writes && action != "list" && action != "get") || call.has("SETTING") == (action == "list") ||
      call.has("VALUE") != (action == "set")) {
    throw Error(usage_error_code, "That is not a form of `config`.",
                (action == "list" || action == "get" || writes
                     ? ""
                     : sys::suggest(action, {"list", "get", "set", "unset"})) +
                    "Use list, get SETTING, set SETTING VALUE or unset SETTING.");
  }
  if (action != "list") require_setting_name(name);
  auto project = open_project(call, writes ? Access::Write : Access::Read);
  if (writes && name.starts_with("agent.")) require_right_to_start_agents(project, call.caller);
  if (writes)
    change_setting(project, name, action == "set" ? require_setting_value(name, call.value("VALUE")) : "");

  auto settings = project.store().load_settings();
  if (action == "list") return {{{"settings", settings}}};
  Json body{{"name", name}, {"value", text_or_null(settings[name])}, {"changed", writes}};
  if (const auto advice = action == "set" && name.starts_with("check.") ? engine::advise_setup(project) : "";
      !advice.empty())
    body["hint"] = advice;
  return {std::move(body)};
}

}  // namespace control_room::commands
