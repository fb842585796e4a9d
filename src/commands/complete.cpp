#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::complete_command {
namespace {

constexpr Option words_before{"--before", "TEXT", "Each word so far", false, true};
constexpr Option partial_word{"--word", "TEXT", "The word being typed"};

class Completer {
 public:
  explicit Completer(const Invocation& call)
      : typed_(call),
        before_(field_list(call.values, words_before.name)),
        partial_(call.value(partial_word)) {}

  std::string run() && {
    const auto* command = before_.empty() ? nullptr : find_command(before_.front());
    if (before_.empty()) offer_commands();
    if (partial_.starts_with('-')) offer("--help", "Explain it");
    if (partial_.starts_with('-') && before_.empty()) offer("--version", "Print the version");
    try {
      if (command != nullptr) offer_for(*command);
    } catch (const Error& failure) {
      sys::diagnose("complete", failure.what());  // outside a project there is simply less to offer
    }
    return std::move(lines_);
  }

 private:
  void offer(std::string_view word, std::string_view description = "") {
    if (sys::ascii_lower(word).starts_with(sys::ascii_lower(partial_)))
      lines_.append(word) += "\t" + sys::printable(description) + "\n";
  }

  // The protocol's commands would crowd the list, so they appear only once something has been typed.
  void offer_commands() {
    for (const auto& command : command_table()) {
      if (command.group != Group::Internal && (command.group != Group::Protocol || partial_.size() > 2))
        offer(command.name, command.summary);
    }
  }

  // Notes the options that have been typed, and returns the one that is still waiting for its value, if any.
  const Option* read_options(const std::vector<Option>& options, std::vector<std::string>& arguments) {
    const Option* awaited = nullptr;
    for (auto word = before_.begin() + 1; word != before_.end(); ++word) {
      if (const auto* given = std::exchange(awaited, nullptr)) {
        typed_.values[std::string(given->name)] = *word;
      } else if (!word->starts_with('-')) {
        arguments.push_back(*word);
      } else if (const auto equals = word->find('='); equals != std::string::npos) {
        typed_.values[word->substr(0, equals)] = word->substr(equals + 1);
      } else {
        const auto named = std::find_if(options.begin(), options.end(), [&](const Option& option) {
          return option.name == *word || option.short_name == *word;
        });
        if (named != options.end() && !named->value.empty()) awaited = &*named;
      }
    }
    return awaited;
  }

  void offer_for(const Command& command) {
    const auto options = command.all_options();
    std::vector<std::string> arguments;
    if (const auto* awaited = read_options(options, arguments)) return offer_values(command, *awaited);

    auto argument = arguments.begin();
    for (const auto& option : options) {
      if (partial_.starts_with('-')) {
        if (!option.is_argument()) offer(option.name, option.help);
      } else if (option.is_argument() && (option.takes != Takes::OwnTask || !typed_.has(task_option))) {
        if (argument == arguments.end()) return offer_argument(command, option);
        typed_.values[std::string(option.name)] = *argument++;
      }
    }
  }

  // In `resolve [TASK] PATH`, a single argument is the required one.
  void offer_argument(const Command& command, const Option& next) {
    offer_values(command, next);
    for (const auto& option : command.options) {
      if (next.takes == Takes::OwnTask && option.is_argument() && option.required)
        offer_values(command, option);
    }
  }

  void offer_values(const Command& command, const Option& option) {
    if (option.value.find('|') != std::string_view::npos) {
      for (const auto choice : sys::split(option.value, '|')) offer(choice);
    }
    if (option.candidates != nullptr) {
      for (const auto& [word, description] : option.candidates(typed_)) offer(word, description);
    }
    if (option.takes == Takes::Path) lines_ += ":files\n";
    if (option.takes == Takes::Command) offer_commands();
    if (option.takes == Takes::OwnTask) offer_tasks(command.completes_task);
    if (option.takes == Takes::AnyTask) offer_tasks({});
    if (option.takes == Takes::ActiveTask)
      offer_tasks([](const Task& task) { return is_active(task.state); });
  }

  void offer_tasks(const std::function<bool(const Task&)>& suits) {
    constexpr std::int64_t most_finished = 20;
    auto project = open_project(typed_, Access::Read);
    // People type T3 for T0003.
    const auto number = TaskId::parse(partial_);
    for (const auto& tasks : {project.load_queue(), project.load_inactive_tasks(most_finished)}) {
      for (const auto& task : tasks) {
        if (suits && !suits(task)) continue;
        const bool is_bare = number && std::isdigit(static_cast<unsigned char>(partial_.front())) != 0;
        const bool is_short = is_bare || (number && !partial_.substr(1).starts_with('0'));
        offer(is_short ? (is_bare ? "" : "T") + std::to_string(task.id.number) : task.id.text(),
              task.name + " (" + sys::ascii_lower(name_of(task.state)) + ")");
      }
    }
  }

  Invocation typed_;  // with the options that have been typed so far
  std::vector<std::string> before_;
  std::string partial_;
  std::string lines_;
};

struct Candidates {
  std::string lines;  // each a word, a tab and its description
};

void to_json(Json& json, const Candidates& candidates) { json["candidates"] = candidates.lines; }

void show(Page& page, const Candidates& candidates) { page.exact_line(candidates.lines); }

Reply run(const Invocation& call) { return reply_with(Candidates{Completer(call).run()}); }

}  // namespace

Command define() {
  return {.name = "complete",
          .group = Group::Internal,
          .permission = for_readers,
          .summary = "List what could come next; the completion scripts run this",
          .options = {words_before, partial_word},
          .run = run};
}

}  // namespace control_room::complete_command
