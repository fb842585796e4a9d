#include "control_room/installation/hook_settings.hpp"

#include <algorithm>
#include <array>

#include "control_room/sys/error.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/json_fields.hpp"
#include "control_room/sys/process.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

struct HookedEvent {
  const char* name;
  const char* trust_name;  // as config.toml spells it
  const char* matcher;
};

// Shell commands are not guarded, but seeing one is how we learn of a turn that had no prompt.
constexpr std::array<HookedEvent, 6> events{{{"SessionStart", "session_start", nullptr},
                                             {"UserPromptSubmit", "user_prompt_submit", nullptr},
                                             {"PreToolUse", "pre_tool_use", "apply_patch|Bash"},
                                             {"Stop", "stop", nullptr},
                                             {"Interrupt", "interrupt", nullptr},
                                             {"SessionEnd", "session_end", nullptr}}};

std::string our_command() {
  const auto program = sys::own_executable().string();
  if (program.find_first_of(" \t\n\"'\\$`&|;<>()[]{}*?!#~") == std::string::npos) return program + " hook";
  return sys::shell_quote(program) + " hook";
}

bool is_ours(const Json& hook) {
  const auto command = text_at(hook, "command");
  return command.ends_with("/control-room hook") || command.ends_with("/control-room' hook") ||
         command == our_command();
}

Json parse_settings(const std::string& text) {
  const auto refusal = [](const std::string& problem) {
    return Error(ErrorCode::BadHooksFile, hooks_file().string() + " is not " + problem + ".",
                 "Nothing was changed. Mend the file, then run the command again.");
  };
  auto settings = Json::object();
  try {
    if (!sys::trim(text).empty()) settings = Json::parse(text);
  } catch (const Json::parse_error& failure) {
    const auto before = std::string_view(text).substr(0, failure.byte);
    throw refusal(sys::format("valid JSON, at line {}", 1 + std::count(before.begin(), before.end(), '\n')));
  }
  const auto is_group = [](const Json& group) {
    return group.is_object() && group.value("hooks", Json::array()).is_array();
  };
  const auto is_list = [&](const Json& groups) {
    return groups.is_array() && std::all_of(groups.begin(), groups.end(), is_group);
  };
  const auto hooks = settings.is_object() ? settings.value("hooks", Json::object()) : Json();
  if (hooks.is_object() && std::all_of(hooks.begin(), hooks.end(), is_list)) return settings;
  throw refusal("a list of hooks");
}

// Only Codex can say whether the hash still holds, and asking it would change its files.
bool is_trusted(const std::string& config, const std::string& key) {
  bool in_table = false;
  bool trusted = false;
  for (const auto raw : sys::split(config, '\n')) {
    const auto line = sys::trim(raw);
    if (line.starts_with('[')) in_table = line.find(key) != std::string_view::npos;
    if (in_table && line.starts_with("enabled") && line.find("false") != std::string_view::npos) return false;
    trusted = trusted || (in_table && line.starts_with("trusted_hash"));
  }
  return trusted;
}

struct Place {
  std::size_t group = 0;
  std::size_t hook = 0;
};

std::optional<Place> find_ours(const Json& settings, const char* event) {
  const auto groups = settings.value("hooks", Json::object()).value(event, Json::array());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const auto hooks = groups[group].value("hooks", Json::array());
    const auto found = std::find_if(hooks.begin(), hooks.end(), is_ours);
    if (found != hooks.end()) return Place{group, static_cast<std::size_t>(found - hooks.begin())};
  }
  return std::nullopt;
}

}  // namespace

fs::path hooks_file() { return sys::follow_links(codex_home() / "hooks.json"); }

std::string with_our_hooks(const std::optional<std::string>& text) {
  const auto before = parse_settings(text.value_or(""));
  auto settings = before;
  for (const auto& event : events) {
    // Codex keys its trust by position, so ours go last and stay where they are.
    if (const auto place = find_ours(settings, event.name)) {
      settings["hooks"][event.name][place->group]["hooks"][place->hook]["command"] = our_command();
      continue;
    }
    Json group = event.matcher == nullptr ? Json::object() : Json{{"matcher", event.matcher}};
    group["hooks"].push_back({{"type", "command"}, {"command", our_command()}});
    settings["hooks"][event.name].push_back(std::move(group));
  }
  return settings == before ? text.value() : settings.dump(2) + "\n";
}

std::string without_our_hooks(const std::string& text) {
  const auto before = parse_settings(text);
  auto settings = before;
  for (const auto& event : events) {
    while (const auto place = find_ours(settings, event.name)) {
      auto& groups = settings["hooks"][event.name];
      groups[place->group]["hooks"].erase(place->hook);
      if (groups[place->group]["hooks"].empty()) groups.erase(place->group);
      if (groups.empty()) settings["hooks"].erase(event.name);
    }
  }
  return settings == before ? text : settings.dump(2) + "\n";
}

bool hooks_are_registered() {
  try {
    return find_ours(parse_settings(sys::find_file_text(hooks_file()).value_or("")), "UserPromptSubmit")
        .has_value();
  } catch (const Error&) {
    return true;  // assume that ours are there, so that approvals are still checked
  }
}

Finding diagnose_hooks() {
  constexpr const char* check = "hooks";
  constexpr const char* reinstall = "Run `control-room install`.";
  try {
    const auto text = sys::find_file_text(hooks_file());
    if (!hooks_are_registered())
      return {check, Health::Note, "The hooks are not registered, so the model does all the bookkeeping.",
              reinstall};
    if (with_our_hooks(text) != text)
      return {check, Health::Fault, hooks_file().string() + " lacks a hook, or names another binary.",
              reinstall};

    const auto settings = parse_settings(text.value());
    const auto trust = sys::find_file_text(codex_home() / "config.toml").value_or("");
    for (const auto& event : events) {
      const auto place = find_ours(settings, event.name).value();
      const auto key = sys::format("{}:{}:{}:{}\"", (codex_home() / "hooks.json").string(), event.trust_name,
                                   place.group, place.hook);
      if (!is_trusted(trust, key))
        return {check, Health::Note, sys::format("The {} hook is not trusted yet.", event.name),
                how_to_trust_hooks};
    }
    return {check, Health::Ok, "The hooks are registered, and Codex has a record of trusting them."};
  } catch (const Error& failure) {
    return {check, Health::Fault, failure.what(), failure.hint()};
  }
}

}  // namespace control_room
