// A project's settings. They live in its database, where no agent's patch can reach them.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace control_room {

using Settings = std::map<std::string, std::string>;

void require_setting_name(const std::string& name);
// Those that are set, and the others as far as their NAME.
std::set<std::string> list_setting_names(const Settings& settings);
// The value as it is stored.
std::string require_setting_value(const std::string& name, const std::string& value);

struct Check {
  std::string name;
  std::string command;
  std::chrono::seconds timeout{};
};

// By name, which is the order that they run in.
std::vector<Check> list_checks(const Settings& settings);
inline constexpr const char* built_in_agent = "codex";
std::vector<std::string> list_agents(const Settings& settings);
// Empty for the built-in agent, unless a setting has replaced it.
std::string require_agent_command(const Settings& settings, const std::string& agent);

// These give the default where nothing is set.
std::int64_t number_setting(const Settings& settings, const std::string& name);
std::chrono::seconds time_setting(const Settings& settings, const std::string& name);

std::vector<std::string> list_setting(const Settings& settings, const std::string& name);

}  // namespace control_room
