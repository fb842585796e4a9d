// Shell completion. Each shell's script only asks `control-room complete`, so it never goes out of date.
#include <algorithm>

#include "context.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/engine/embedded.hpp"
#include "control_room/engine/memory.hpp"
#include "control_room/engine/schedules.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"

namespace control_room::commands {
namespace {

// None stands for all.
std::set<TaskState> states_to_offer(const Command& command, const Option& option) {
  using enum TaskState;
  if (option.name == "--before" || option.name == "--after")
    return {Queued, Running, Review, Approved, Blocked};
  if (!option.is_argument() && option.name != "--task") return {};
  if (command.name == "diff") return {Running, Review, Approved, Blocked, Paused, Done};
  if (command.name == "path") return {Running, Review, Approved, Blocked};
  if (command.name == "approve" || command.name == "brief" || command.name == "check" ||
      command.name == "permit")
    return {Running, Review};
  auto states = states_for(command);
  if (command.name == "cancel") states.erase(Canceled);  // a repeat is harmless, and never meant
  return states;
}

class Completer {
 public:
  Completer(Invocation call, std::vector<std::string_view> before)
      : call_(std::move(call)), before_(std::move(before)), partial_(call_.value("--word")) {}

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

  void offer_for(const Command& command) {
    const auto options = with_common_options(command);
    const Option* awaited = nullptr;
    std::size_t argument_count = 0;
    for (auto word = before_.begin() + 1; word != before_.end(); ++word) {
      const auto name = *word == "-m" ? "--commit-message" : *word;
      const auto named = std::find_if(options.begin(), options.end(),
                                      [&](const Option& option) { return option.name == name; });
      if (const auto* given = std::exchange(awaited, nullptr)) {
        call_.values[std::string(given->name)] = *word;
        continue;
      }
      if (!word->starts_with('-')) ++argument_count;
      if (const auto equals = word->find('='); word->starts_with("--") && equals != std::string_view::npos)
        call_.values[std::string(word->substr(0, equals))] = word->substr(equals + 1);
      if (named != options.end() && !named->is_argument() && !named->value.empty()) awaited = &*named;
    }
    if (call_.has("--task") && options.front().name == "TASK") ++argument_count;
    if (awaited != nullptr) return offer_values(command, *awaited);

    for (const auto& option : options) {
      if (partial_.starts_with('-') && !option.is_argument()) offer(option.name, option.help);
      if (!partial_.starts_with('-') && option.is_argument() && argument_count-- == 0)
        return offer_values(command, option);
    }
  }

  void offer_values(const Command& command, const Option& option) {
    if (option.value.find('|') != std::string_view::npos) {
      for (const auto choice : sys::split(option.value, '|')) offer(choice);
    }
    const bool is_path =
        option.value == "PATH" || option.value == "DIR" || option.value == "GLOB" || option.name == "--read";
    if (is_path || (command.name == "resolve" && option.is_argument())) lines_ += ":files\n";
    if (option.value == "COMMAND") offer_commands();
    if (option.value == "T") offer_tasks(states_to_offer(command, option));
    if (option.value == "SETTING" && before_.back() != "list") {
      for (const auto& name : list_setting_names(open_project(call_, Access::Read).store().load_settings()))
        offer(name);
    }
    if (command.name == "forget" && option.is_argument()) {
      auto project = open_project(call_, Access::Read);
      for (const auto& fact : engine::load_facts(project)) offer(fact.id, fact.text);
    }
    if (option.value == "AGENT") {
      for (const auto& agent : list_agents(open_project(call_, Access::Read).store().load_settings()))
        offer(agent);
    }
    if (command.name == "schedule" && option.name == "NAME" && before_.back() != "add") {
      auto project = open_project(call_, Access::Read);
      for (const auto& schedule : engine::load_schedules(project)) offer(schedule.id, schedule.draft.name);
    }
  }

  void offer_tasks(const std::set<TaskState>& states) {
    constexpr std::int64_t most_finished = 20;
    auto project = open_project(call_, Access::Read);
    // People type T3 for T0003.
    const auto typed = TaskId::parse(partial_);
    for (const auto& tasks :
         {project.store().load_queue(), project.store().load_inactive_tasks(most_finished)}) {
      for (const auto& task : tasks) {
        if (!states.empty() && !states.contains(task.state)) continue;
        const bool is_bare = typed && std::isdigit(static_cast<unsigned char>(partial_.front())) != 0;
        const bool is_short = is_bare || (typed && !partial_.substr(1).starts_with('0'));
        offer(is_short ? (is_bare ? "" : "T") + std::to_string(task.id.number) : task.id.text(),
              task.name + " (" + sys::ascii_lower(name_of(task.state)) + ")");
      }
    }
  }

  Invocation call_;  // with the options that have been typed so far
  std::vector<std::string_view> before_;
  std::string partial_;
  std::string lines_;
};

}  // namespace

Reply completion(const Invocation& call) {
  const auto shell =
      require_field({.type = FieldType::Choice, .choices = shells}, "The shell", call.value("SHELL"));
  return {{{"script", engine::embedded_text("completions/control-room." + shell)}}};
}

Reply complete(const Invocation& call) {
  const auto before = call.value("--before");
  return {{{"candidates", Completer(call, sys::split(before, '\n')).run()}}};
}

}  // namespace control_room::commands
