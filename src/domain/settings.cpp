#include "control_room/domain/settings.hpp"

#include "control_room/domain/card.hpp"
#include "control_room/domain/ids.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

constexpr std::string_view check_prefix = "check.";
constexpr std::string_view timeout_suffix = ".timeout";
constexpr std::chrono::seconds usual_timeout{600};
constexpr std::int64_t longest_timeout = 86'400;
constexpr const char* usual_documents =
    "**/adr/**/*.md,**/adrs/**/*.md,**/decisions/**/*.md,**/rfcs/**/*.md,**/spec/**/*.md,**/specs/**/*.md,"
    "**/specifications/**/*.md,**/tasks/**/*.md,*.spec.md,SPEC.md,ADR-*.md";

bool is_check_name(std::string_view name) {
  return !name.empty() && name != "timeout" && name.size() <= limits::name &&
         sys::ascii_lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") ==
             std::string::npos;
}

bool is_timeout(std::string_view name) {
  return name == "timeout" ||
         (name.starts_with(check_prefix) && name.substr(check_prefix.size()).ends_with(timeout_suffix));
}

std::chrono::seconds timeout_at(const Settings& settings, const std::string& name,
                                std::chrono::seconds otherwise) {
  return settings.contains(name) ? std::chrono::seconds(parse_positive(settings.at(name)).value())
                                 : otherwise;
}

}  // namespace

void require_setting_name(const std::string& name) {
  if (name == "caches" || name == "docs" || name == "setup" || name == "timeout") return;
  if (name.starts_with(check_prefix)) {
    const auto rest = name.substr(check_prefix.size());
    if (is_check_name(rest.substr(0, rest.size() - (is_timeout(name) ? timeout_suffix.size() : 0)))) return;
  }
  throw Error("INVALID_ARGUMENT",
              "There is no setting '" + sys::shorten(sys::printable(name), limits::key) + "'.",
              "The settings are check.NAME, check.NAME.timeout, timeout, setup, caches and docs. "
              "A NAME has letters, digits, - and _.");
}

std::string require_setting_value(const std::string& name, const std::string& value) {
  if (name != "caches" && name != "docs" && !is_timeout(name)) return require_text(name, value, limits::text);
  auto line = require_line(name, value, limits::text);
  if (is_timeout(name) && parse_positive(line).value_or(longest_timeout + 1) > longest_timeout) {
    throw Error("INVALID_ARGUMENT", name + " must be a number of seconds, from 1 to 86400.", "Try 600.");
  }
  if (name == "docs") {
    for (const auto glob : sys::split(line, ',')) require_glob(name, glob);
  }
  return line;
}

std::vector<Check> list_checks(const Settings& settings) {
  std::vector<Check> checks;
  for (const auto& [name, command] : settings) {
    if (!name.starts_with(check_prefix) || is_timeout(name)) continue;
    checks.push_back({name.substr(check_prefix.size()), command,
                      timeout_at(settings, name + std::string(timeout_suffix), default_timeout(settings))});
  }
  return checks;
}

std::chrono::seconds default_timeout(const Settings& settings) {
  return timeout_at(settings, "timeout", usual_timeout);
}

std::vector<std::string> list_setting(const Settings& settings, const std::string& name) {
  const std::string text =
      settings.contains(name) ? settings.at(name) : (name == "docs" ? usual_documents : "");
  std::vector<std::string> items;
  for (const auto item : sys::split(text, ',')) items.emplace_back(sys::trim(item));
  return items;
}

}  // namespace control_room
