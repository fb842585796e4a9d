#include "control_room/dispatch/manual.hpp"

#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

// How one format writes each part of the reference.
struct Format {
  std::string (*heading)(std::string_view text);
  std::string (*command)(const Command& command);
  std::string (*option)(const Option& option);
  std::string (*examples)(const std::vector<std::string>& lines);
};

std::string list_commands(const Format& format) {
  auto text = format.heading("Options for every command");
  for (const auto& option : common_options) text += format.option(option);
  for (const auto& [group, heading] : chapters) {
    text += format.heading(heading);
    for (const auto& command : command_table()) {
      if (command.group != group) continue;
      text += format.command(command);
      for (const auto& option : command.options) {
        // The opening says once how a task is named.
        if (option.help != task_argument.help && option.help != task_option.help)
          text += format.option(option);
      }
      if (!command.examples.empty())
        text += format.examples({command.examples.begin(), command.examples.end()});
    }
  }
  return text;
}

constexpr const char* on_naming_tasks =
    "TASK is T0003, t3 or 3, and may also be given with --task. Left out, it is the task of the calling "
    "Codex thread, or the one whose workspace holds the current folder.";

constexpr Format markdown{
    [](std::string_view text) { return sys::format("\n## {}\n\n", text); },
    [](const Command& command) {
      return sys::format("\n### {}\n\n`{}`\n\n{}.\n\n", command.name, usage_of(command), command.summary);
    },
    [](const Option& option) { return sys::format("- `{}`: {}\n", spell(option), option.help); },
    [](const std::vector<std::string>& lines) {
      return "\n```sh\ncontrol-room " + sys::join(lines, "\ncontrol-room ") + "\n```\n";
    }};

std::string roff(std::string_view text) {
  static const std::map<char, const char*> escapes{
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}};
  std::string escaped;
  for (const char letter : text)
    escaped += escapes.contains(letter) ? escapes.at(letter) : std::string(1, letter);
  return escaped;
}

constexpr Format man{
    [](std::string_view text) { return sys::format(".SH \"{}\"\n", roff(sys::ascii_upper(text))); },
    [](const Command& command) {
      return sys::format(".SS {}\n\\fB{}\\fR\n.PP\n{}.\n", roff(command.name), roff(usage_of(command)),
                         roff(command.summary));
    },
    [](const Option& option) {
      return sys::format(".TP\n\\fB{}\\fR\n{}\n", roff(spell(option)), roff(option.help));
    },
    [](const std::vector<std::string>& lines) {
      return ".TP\n.I Examples\n" + roff("control-room " + sys::join(lines, "\n.br\ncontrol-room ")) + "\n";
    }};

constexpr const char* description =
    "ControlRoom keeps many Codex tasks in one Git repository from trampling each other. Each task waits its "
    "turn, works on a branch of its own, and lands as one linear commit when you approve it. Nothing is "
    "pushed or rewritten.";

constexpr const char* man_ending = R"roff(.SH "EXIT STATUS"
0 if it was done, 1 if it was refused or failed, and 2 for bad usage.
.SH ENVIRONMENT
.TP
.B CODEX_HOME
Where the skill and every project's state are kept; ~/.codex by default.
.TP
.B CONTROL_ROOM_TOKEN
The board's token, in place of a random one.
.TP
.B CONTROL_ROOM_TELEGRAM_TOKEN
The Telegram bot's token.
.TP
.B NO_COLOR
Turns colour off.
.SH "SEE ALSO"
The rest of the manual is in share/doc/control\-room/references, beside this page's folder.
)roff";

}  // namespace

std::string spell(const Option& option) {
  if (option.is_argument() || option.value.empty()) return std::string(option.name);
  return sys::format("{}{}{} {}", option.short_name, option.short_name.empty() ? "" : ", ", option.name,
                     option.value);
}

std::string usage_of(const Command& command) {
  auto text = "control-room " + std::string(command.name);
  for (const auto& option : command.options) {
    const auto word = option.is_argument() ? std::string(option.name) + (option.repeats ? "..." : "")
                                           : sys::format("{} {}", option.name, option.value);
    if (option.required || option.is_argument()) text += option.required ? " " + word : " [" + word + "]";
  }
  return text + " [options]";
}

std::string write_reference() {
  auto text = sys::format("# Commands\n\n`control-room help --markdown` writes this page.\n\n{}\n{}",
                          on_naming_tasks, list_commands(markdown));
  for (auto at = text.find("\n\n\n"); at != std::string::npos; at = text.find("\n\n\n", at))
    text.erase(at, 1);
  return std::string(sys::trim(text)) + "\n";
}

std::string write_man_page() {
  return sys::format(
      ".TH CONTROL\\-ROOM 1 \"\" \"ControlRoom {}\"\n.nh\n.ad l\n.SH NAME\ncontrol\\-room \\- {}\n.SH "
      "SYNOPSIS\n"
      "\\fBcontrol\\-room\\fR COMMAND [options]\n.SH DESCRIPTION\n{}\n.PP\n{}\n{}{}",
      program_version(), tagline, description, roff(on_naming_tasks), list_commands(man), man_ending);
}

std::string_view program_version() { return CONTROL_ROOM_VERSION; }

}  // namespace control_room
