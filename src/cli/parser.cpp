// Only the named command's parser is built: all of them would cost half a millisecond at every start.
#include "parser.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "control_room/sys/suggestion.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::cli {
namespace {

// CLI11 reads `--name=` as an option still waiting for its value, and would swallow the next word.
std::vector<std::string> split_empty_values(const std::vector<std::string>& words,
                                            const std::vector<Option>& options) {
  std::vector<std::string> split;
  bool only_arguments = false;
  for (const auto& word : words) {
    only_arguments = only_arguments || word == "--";
    const bool empty_value =
        !only_arguments && std::any_of(options.begin(), options.end(), [&](const Option& option) {
          return !option.is_argument() && !option.value.empty() && word == std::string(option.name) + "=";
        });
    split.push_back(empty_value ? word.substr(0, word.size() - 1) : word);
    if (empty_value) split.emplace_back();
  }
  return split;
}

// In our own words where we can, since CLI11's name an option by its long form and list words backwards.
Error explain(const CLI::ParseError& failure, const std::vector<std::string>& unread,
              const std::string& last_word, const std::vector<Option>& options, const std::string& hint) {
  if (dynamic_cast<const CLI::ExtrasError*>(&failure) != nullptr && !unread.empty()) {
    const auto option = std::find_if(unread.begin(), unread.end(), [](const std::string& word) {
      return word.starts_with('-') && word != "--";
    });
    if (option == unread.end())
      return {ErrorCode::Usage, "'" + sys::echo(unread.back()) + "' is one argument too many.",
              "Put quotes around text that has spaces. " + hint};
    std::vector<std::string_view> names;
    names.reserve(options.size());
    for (const auto& each : options) names.push_back(each.name);
    const auto name = option->substr(0, option->find('='));
    return {ErrorCode::Usage, "There is no option " + sys::echo(name) + ".",
            sys::suggest(name, names) + hint};
  }
  if (dynamic_cast<const CLI::ArgumentMismatch*>(&failure) != nullptr &&
      std::string_view(failure.what()).ends_with("missing"))
    return {ErrorCode::Usage, sys::echo(last_word) + " needs a value.", hint};
  return {ErrorCode::Usage, sys::echo(failure.what()) + ".", hint};
}

// In `resolve [TASK] PATH`, a single argument is the required one.
void shift_lone_argument(const std::vector<Option>& options, Invocation& call) {
  for (const auto& option : options) {
    if (!option.is_argument() || !option.required || call.has(option) || !call.has(task_argument)) continue;
    call.values[std::string(option.name)] = call.value(task_argument);
    call.values.erase(std::string(task_argument.name));
  }
}

Parsed read_words(const std::vector<Option>& options, const std::vector<std::string>& words,
                  const std::string& hint, Invocation& call) {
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
      auto* added = app.add_option(
          option.short_name.empty() ? name : std::string(option.short_name) + "," + name, keep);
      if (option.repeats) added->take_all();
      if (option.repeats && option.is_argument()) added->expected(1, -1)->allow_extra_args();
    }
  }
  try {
    auto reversed = split_empty_values(words, options);
    std::reverse(reversed.begin(), reversed.end());
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    return Parsed::AsksForHelp;
  } catch (const CLI::ParseError& failure) {
    throw explain(failure, app.remaining(), words.back(), options, hint);
  }

  return Parsed::Options;
}

}  // namespace

Parsed parse(const Command& command, const std::vector<std::string>& words, Invocation& call) {
  const auto options = command.all_options();
  const auto hint = "`control-room help " + std::string(command.name) + "` gives its options.";
  if (!words.empty() && read_words(options, words, hint, call) == Parsed::AsksForHelp)
    return Parsed::AsksForHelp;
  shift_lone_argument(options, call);
  for (const auto& option : options) {
    if (option.required && !call.has(option))
      throw Error(ErrorCode::Usage, std::string(option.name) + " is required.", hint);
  }
  return Parsed::Options;
}

}  // namespace control_room::cli
