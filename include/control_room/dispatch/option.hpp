#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace control_room {

struct Invocation;

// What shell completion offers for a word.
struct Candidate {
  std::string word;
  std::string description;
};

// What an option's value names, where shell completion can help with that.
enum class Takes { Other, Path, Command, OwnTask, AnyTask, ActiveTask };

struct Option {
  std::string_view name;   // "--after", or "NAME" for an argument
  std::string_view value;  // what help calls its value, or its choices as "a|b"; empty for a flag
  std::string_view help;
  bool required = false;
  bool repeats = false;  // its values arrive one to a line
  std::string_view short_name;
  bool terminal_only = false;  // the board and the bot may not give it
  bool streams = false;        // with it, the command goes on until it is stopped
  Takes takes = Takes::Other;
  std::vector<Candidate> (*candidates)(const Invocation& typed_so_far) = nullptr;

  [[nodiscard]] bool is_argument() const { return !name.starts_with('-'); }
};

// A command that acts on a task takes both of these.
inline constexpr Option task_argument{.name = "TASK",
                                      .value = "T",
                                      .help = "The task, as T0003, t3 or 3; by default, your own",
                                      .takes = Takes::OwnTask};
inline constexpr Option tasks_argument{.name = task_argument.name,
                                       .value = "T",
                                       .help = "The tasks, as T0003, t3 or 3; by default, your own",
                                       .repeats = true,
                                       .takes = Takes::OwnTask};
inline constexpr Option task_option{
    .name = "--task", .value = "T", .help = "The same as TASK", .takes = Takes::OwnTask};

// For `work`, and for `serve`, which can run it.
inline constexpr Option jobs_option{"--jobs", "N", "How many agents may run at once; 1 by default"};
inline constexpr Option ahead_option{
    "--ahead", "", "Also start a task whose dependencies are in review, on top of their work"};

// `option`, with other words of help.
constexpr Option reworded(Option option, std::string_view help) {
  option.help = help;
  return option;
}

// Every command takes these.
inline constexpr Option json_option{"--json", "", "Print one line of JSON"};
inline constexpr Option project_root_option{.name = "--project-root",
                                            .value = "DIR",
                                            .help = "A folder in the project; by default, the current one",
                                            .takes = Takes::Path};
inline constexpr Option state_root_option{
    .name = "--state-root",
    .value = "DIR",
    .help = "Where projects' state is kept; by default, under CODEX_HOME",
    .takes = Takes::Path};
inline constexpr Option verbose_option{"--verbose", "", "Write diagnostics to stderr"};
inline constexpr std::array common_options{json_option, project_root_option, state_root_option,
                                           verbose_option};

}  // namespace control_room
