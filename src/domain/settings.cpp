#include "control_room/domain/settings.hpp"

#include <array>

#include "control_room/domain/card.hpp"
#include "control_room/domain/ids.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/suggestion.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

constexpr std::string_view check_prefix = "check.";
constexpr std::string_view agent_prefix = "agent.";
constexpr std::string_view timeout_suffix = ".timeout";
constexpr std::int64_t longest_timeout = 86'400;
constexpr std::int64_t most_retries = 20;
constexpr std::int64_t most_check_jobs = 32;
constexpr const char* usual_documents =
    "**/adr/**/*.md,**/adrs/**/*.md,**/decisions/**/*.md,**/rfcs/**/*.md,**/spec/**/*.md,**/specs/**/*.md,"
    "**/specifications/**/*.md,**/tasks/**/*.md,*.spec.md,SPEC.md,ADR-*.md";

constexpr const char* usual_setup_inputs =
    "*.lock,*.lockb,*.lockfile,*-lock.json,*-lock.yaml,*.lock.json,package.json,npm-shrinkwrap.json,"
    "pnpm-workspace.yaml,.npmrc,.yarnrc.yml,requirements*.txt,pyproject.toml,setup.py,setup.cfg,Pipfile,"
    "environment.yml,Cargo.toml,go.mod,go.sum,Gemfile,*.gemspec,composer.json,mix.exs,pom.xml,*.gradle,"
    "*.gradle.kts,*.csproj,Package.swift,Package.resolved,pubspec.yaml,vcpkg.json,conanfile.*,.gitmodules,"
    ".tool-versions,.nvmrc,.python-version";

enum class ValueKind { Command, Seconds, Count, Jobs, Names, Globs, Hosts, Numbers };

struct Setting {
  std::string_view name;  // NAME stands for a name of the user's
  ValueKind kind;
  const char* usual = "";
};

constexpr std::array<Setting, 15> known_settings{{
    {"check.jobs", ValueKind::Jobs, "2"},
    {"check.NAME", ValueKind::Command},
    {"check.NAME.timeout", ValueKind::Seconds},
    {"timeout", ValueKind::Seconds, "600"},
    {"setup", ValueKind::Command},
    {"setup.inputs", ValueKind::Globs, usual_setup_inputs},
    {"caches", ValueKind::Names},
    {"docs", ValueKind::Globs, usual_documents},
    {"board.host", ValueKind::Hosts},
    {"agent.NAME", ValueKind::Command},
    {"work.timeout", ValueKind::Seconds, "3600"},
    {"work.retries", ValueKind::Count, "2"},
    {"work.permission-timeout", ValueKind::Seconds, "3600"},
    {"notify", ValueKind::Command},
    {"telegram.users", ValueKind::Numbers},
}};

bool is_made_of(std::string_view text, std::string_view others) {
  const auto allowed = "abcdefghijklmnopqrstuvwxyz0123456789" + std::string(others);
  return !text.empty() && sys::ascii_lower(text).find_first_not_of(allowed) == std::string::npos;
}

bool fits(std::string_view pattern, std::string_view name) {
  const auto at = pattern.find("NAME");
  if (at == std::string_view::npos) return name == pattern;
  const auto ending = pattern.substr(at + std::string_view("NAME").size());
  if (!name.starts_with(pattern.substr(0, at)) || !name.substr(at).ends_with(ending)) return false;
  const auto own = name.substr(at, name.size() - at - ending.size());
  return own != "timeout" && !name.starts_with("check.jobs.") && name != "check.jobs" &&
         own.size() <= limits::name && is_made_of(own, "-_");
}

const Setting& require_setting(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& setting : known_settings) {
    if (fits(setting.name, name)) return setting;
    names.emplace_back(setting.name);
  }
  throw Error(ErrorCode::InvalidArgument, "There is no setting '" + sys::echo(name) + "'.",
              sys::suggest(name, {names.begin(), names.end()}) + "The settings are " +
                  sys::join(names, ", ") + ". A NAME has letters, digits, - and _.");
}

std::string setting_text(const Settings& settings, const std::string& name) {
  return settings.contains(name) ? settings.at(name) : require_setting(name).usual;
}

void check_item(const std::string& name, ValueKind kind, std::string_view item) {
  if (kind == ValueKind::Globs) require_glob(name, item);
  if (kind == ValueKind::Hosts && !is_made_of(sys::trim(item), ".-:[]"))
    throw Error(ErrorCode::InvalidArgument, name + " must be a host, with no scheme or path.",
                "Try laptop.example.ts.net.");
  if (kind == ValueKind::Numbers && !parse_positive(sys::trim(item))) {
    throw Error(ErrorCode::InvalidArgument, name + " must list numeric user IDs, separated by commas.",
                "Write to your bot while `control-room telegram` runs; it prints the sender's ID.");
  }
}

}  // namespace

void require_setting_name(const std::string& name) { require_setting(name); }

std::set<std::string> list_setting_names(const Settings& settings) {
  std::set<std::string> names;
  for (const auto& [name, value] : settings) names.insert(name);
  for (const auto& setting : known_settings) names.emplace(setting.name.substr(0, setting.name.find("NAME")));
  return names;
}

std::string require_setting_value(const std::string& name, const std::string& value) {
  const auto kind = require_setting(name).kind;
  if (kind == ValueKind::Command) return require_text(name, value, limits::text);
  auto line = require_line(name, value, limits::text);
  if (kind == ValueKind::Seconds && parse_positive(line).value_or(longest_timeout + 1) > longest_timeout)
    throw Error(ErrorCode::InvalidArgument, name + " must be a number of seconds, from 1 to 86400.",
                "Try 600.");
  if (kind == ValueKind::Count && line != "0" &&
      parse_positive(line).value_or(most_retries + 1) > most_retries)
    throw Error(ErrorCode::InvalidArgument, name + " must be a number from 0 to 20.", "Try 2.");
  if (kind == ValueKind::Jobs && parse_positive(line).value_or(most_check_jobs + 1) > most_check_jobs)
    throw Error(ErrorCode::InvalidArgument, name + " must be a number from 1 to 32.", "Try 2.");
  for (const auto item : sys::split(line, ',')) check_item(name, kind, item);
  return line;
}

std::int64_t number_setting(const Settings& settings, const std::string& name) {
  return parse_positive(setting_text(settings, name)).value_or(0);
}

std::chrono::seconds time_setting(const Settings& settings, const std::string& name) {
  return std::chrono::seconds(number_setting(settings, name));
}

std::vector<Check> list_checks(const Settings& settings) {
  std::vector<Check> checks;
  for (const auto& [name, command] : settings) {
    if (!fits("check.NAME", name)) continue;
    const auto own_timeout = name + std::string(timeout_suffix);
    checks.push_back({name.substr(check_prefix.size()), command,
                      time_setting(settings, settings.contains(own_timeout) ? own_timeout : "timeout")});
  }
  return checks;
}

std::vector<std::string> list_agents(const Settings& settings) {
  std::vector<std::string> agents{built_in_agent};
  for (const auto& [name, command] : settings) {
    if (name.starts_with(agent_prefix) && name.substr(agent_prefix.size()) != built_in_agent)
      agents.push_back(name.substr(agent_prefix.size()));
  }
  return agents;
}

std::string require_agent_command(const Settings& settings, const std::string& agent) {
  if (const auto found = settings.find(std::string(agent_prefix) + agent); found != settings.end())
    return found->second;
  if (agent == built_in_agent) return "";
  throw Error(ErrorCode::UnknownAgent, "There is no agent '" + agent + "'.",
              "The agents are " + sys::join(list_agents(settings), ", ") +
                  ". `control-room config set agent.NAME COMMAND` adds one.");
}

std::vector<std::string> list_setting(const Settings& settings, const std::string& name) {
  const std::string text = setting_text(settings, name);
  std::vector<std::string> items;
  for (const auto item : sys::split(text, ',')) items.emplace_back(sys::trim(item));
  return items;
}

}  // namespace control_room
