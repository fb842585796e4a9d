// Only the named command's parser is built: all of them would cost half a millisecond at every start.
#include "parser.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

#include "control_room/sys/text.hpp"
#include "suggestion.hpp"

namespace control_room::cli {
namespace {

using commands::Option;

// CLI11 reads `--name=` as an option still waiting for its value, and would swallow the next word.
std::vector<std::string> split_empty_values(const std::vector<std::string>& words,
                                            const std::vector<Option>& options) {
  std::vector<std::string> split;
  for (const auto& word : words) {
    const bool empty_value = std::any_of(options.begin(), options.end(), [&](const Option& option) {
      return !option.is_argument() && !option.value.empty() && word == std::string(option.name) + "=";
    });
    split.push_back(empty_value ? word.substr(0, word.size() - 1) : word);
    if (empty_value) split.emplace_back();
  }
  return split;
}

std::string suggest_option(const std::vector<std::string>& unknown, const std::vector<Option>& options) {
  if (unknown.empty() || !unknown.front().starts_with("--")) return "";
  std::vector<std::string_view> names;
  names.reserve(options.size());
  for (const auto& option : options) names.push_back(option.name);
  return suggest(unknown.front().substr(0, unknown.front().find('=')), names);
}

// In `resolve [TASK] PATH`, a single argument is the required one.
void shift_lone_argument(const std::vector<Option>& options, commands::Invocation& call) {
  for (const auto& option : options) {
    if (!option.is_argument() || !option.required || call.has(option.name) || !call.has("TASK")) continue;
    call.values[std::string(option.name)] = call.value("TASK");
    call.values.erase("TASK");
  }
}

}  // namespace

void parse(const commands::Command& command, const std::vector<std::string>& words,
           commands::Invocation& call) {
  const auto options = commands::with_common_options(command);
  const auto hint = "`control-room help " + std::string(command.name) + "` gives its options.";

  CLI::App app;
  for (const auto& option : options) {
    const std::string name(option.name);
    if (option.value.empty()) {
      app.add_flag_callback(name, [&call, name] { call.values[name]; });
    } else {
      const auto keep = [&call, name](const std::vector<std::string>& given) {
        call.values[name] = sys::join(given, "\n");
        return true;
      };
      auto* added = app.add_option(name == "--commit-message" ? "-m," + name : name, keep);
      if (option.repeats) added->take_all();
      if (option.repeats && option.is_argument()) added->expected(1, -1)->allow_extra_args();
    }
  }
  try {
    auto reversed = split_empty_values(words, options);
    std::reverse(reversed.begin(), reversed.end());
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    call.values["--help"];
    return;
  } catch (const CLI::ParseError& failure) {
    constexpr std::size_t longest = 300;
    throw Error(usage_error_code, sys::printable(std::string(failure.what()).substr(0, longest)) + ".",
                suggest_option(app.remaining(), options) + hint);
  }

  shift_lone_argument(options, call);
  for (const auto& option : options) {
    if (option.required && !call.has(option.name))
      throw Error(usage_error_code, std::string(option.name) + " is required.", hint);
  }
}

}  // namespace control_room::cli
