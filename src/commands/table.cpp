#include "control_room/commands/table.hpp"

#include <algorithm>

#include "authority.hpp"
#include "context.hpp"
#include "control_room/sys/suggestion.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"

namespace control_room::commands {
namespace {

// clang-format off
std::vector<Command> build_table() {
  using enum Permission;
  const Option name{"NAME", "NAME", "A short name for the task"};
  auto adding = card_options();
  adding.insert(adding.begin(), {name, {"--from-doc", "PATH", "Link this document, and name the task after it"},
                                 {"--agent", "AGENT", "Have `work` run it with this agent, such as codex; needs --goal"}});
  auto scheduling = card_options();
  scheduling.insert(scheduling.begin(), {{"ACTION", "list|add|pause|resume|remove|run", "list (the default), add, pause, resume, remove or run"},
                                         {"NAME", "NAME", "The new tasks' name, or a schedule's ID, as S1"},
                                         {"--every", "WHEN", "hourly, hourly:N or daily@HH:MM, in local time"},
                                         {"--agent", "AGENT", "Who does the work; codex by default"}});
  const Option jobs{"--jobs", "N", "How many agents may run at once; 1 by default"};
  const Option thread{"--thread-id", "ID", "The Codex thread", true};
  const std::vector<Option> task{task_argument, task_option};

  std::vector<Command> table{
    {"queue", Group::Look, Read, View::Queue, "Show the active tasks in order", {"queue", "queue --all"},
     {{"--all", "", "Also show planning, paused, done and canceled tasks"},
      {"--finished", "N", "With --all: only the latest N done or canceled, as they finished"},
      {"--watch", "", "Show it again whenever it changes"}}, queue},
    {"inbox", Group::Look, Read, View::Inbox, "Show everything that needs you", {"inbox"}, {}, inbox},
    {"status", Group::Look, Read, View::Status, "Show the project, or one task", {"status", "status T3", "status --json"},
     {task_argument, task_option, {"--thread-id", "ID", "Show this Codex thread's role and task"}}, status},
    {"diff", Group::Look, Read, View::Text, "Show a task's own change", {"diff T3", "diff T3 --stat", "diff T3 --since-review"},
     {task_argument, task_option, {"--stat", "", "Only the files and how much each changed"},
      {"--since-review", "", "Only what changed between the last two reviews, without what the base brought"}}, diff},
    {"log", Group::Look, Read, View::Log, "Show what happened to a task, or to all", {"log", "log T3 --limit 10", "log T3 --follow"},
     {{"TASK", "T", "Only this task"}, task_option, {"--limit", "N", "How many entries; the latest 100 by default"},
      {"--kind", "KIND", "Only entries of this kind, such as LANDED"},
      {"--before", "N", "Only those before this sequence number"},
      {"--after", "N", "The first ones after this sequence number"},
      {"--output", "", "Instead, what the task's agent and checks printed"},
      {"--follow", "", "Go on showing entries, and the task's agent, as they happen"}}, log},
    {"telemetry", Group::Look, Read, View::Telemetry, "Show throughput, and where the time goes", {"telemetry --days 30"},
     {{"--days", "N", "How many days, up to today; 14 by default"}}, telemetry},
    {"projects", Group::Look, Read, View::Projects, "List all your projects", {"projects"}, {}, projects},
    {"path", Group::Look, Read, View::Text, "Print the folder that a task works in", {"path T3"}, task, path},
    {"brief", Group::Look, Read, View::Brief, "Show a running task's brief", {"brief T3"}, task, brief},
    {"titles", Group::Look, Read, View::Titles, "List every task's thread title", {"titles"}, {}, titles},

    {"add", Group::Queue, Change, View::Joined, "Make a task that has no Codex thread", {"add 'Add audit log'", "add --from-doc docs/specs/audit.md --allow 'src/**'"},
     adding, add},
    {"join", Group::Queue, Change, View::Joined, "Make a task for the calling Codex thread", {"join 'Add audit log'", "join --task T3"},
     {name, {"--task", "T", "Take over this task instead, as its replacement thread"}}, join},

    {"import", Group::Queue, Consent, View::Threads, "List this repository's Codex threads, or give them tasks", {"import", "import 3f9a21c4 77b0d5e2"},
     {{"THREAD", "THREAD", "A thread's ID, or its end; repeats", false, true}}, import_threads},

    {"check", Group::Work, Decision, View::Checks, "Run the project's checks on what a task would land", {"check T3"}, task, check},
    {"overlaps", Group::Look, Read, View::Overlaps, "Show where active tasks meet each other or the base", {"overlaps", "overlaps T3"},
     {{"TASK", "T", "Only this task's"}, task_option}, overlaps},
    {"serve", Group::Unattended, Consent, View::Address, "Show the board and the inbox in a browser", {"serve", "serve --work --jobs 2"},
     {{"--port", "N", "Its port on 127.0.0.1; 8787 by default, and 0 picks one"}, {"--work", "", "Also run `work`"}, jobs}},
    {"work", Group::Unattended, Consent, View::Work, "Run the queued agent tasks, and the schedules", {"work --jobs 3", "work --until-idle"},
     {jobs, {"--until-idle", "", "Exit when no agent has anything to do"}}},
    {"permit", Group::Unattended, Decision, View::Text, "Allow or decline what an agent asks to do", {"permit T3 --request 5e0c19ab"},
     {task_argument, task_option, {"--request", "ID", "The request, as `inbox` gives it", true}, {"--decline", "", "Say no"}}, permit},
    {"schedule", Group::Unattended, Decision, View::Schedules, "Add agent tasks by the clock",
     {"schedule add 'Update dependencies' --every daily@03:00 --goal 'Take minor updates'", "schedule pause S1"}, scheduling, schedule},
    {"notify", Group::Unattended, Consent, View::Text, "Give the notify command what it has not yet heard", {"notify"}, {}, notify},
    {"telegram", Group::Unattended, Consent, View::Work, "Run the Telegram bot without `work`", {"telegram"}},
    {"deliver", Group::Internal, Consent, View::Text, "Send the titles and briefs that are due; other commands start this", {},
     {{"ERRAND", "send|settle", "Whether to settle first; send by default"}}},
    {"attend", Group::Internal, Consent, View::Work, "Take one agent task to review; `work` starts this", {}, {{"TASK", "T", "The task", true}}},

    {"context", Group::Knowledge, Read, View::Text, "Print what a fresh agent needs to take over", {"context T3 --max-bytes 4000"},
     {task_argument, task_option, {"--max-bytes", "N", "Its greatest length; 8000 by default"}}, context},
    {"remember", Group::Knowledge, Change, View::Facts, "Keep a fact about the project, or list them",
     {"remember --kind requirement 'No new dependencies'", "remember"},
     {{"TEXT", "TEXT", "The fact"}, {"--kind", fact_kinds, "What kind of fact it is"}}, remember},
    {"forget", Group::Knowledge, Change, View::Facts, "Retire a fact", {"forget M002"}, {{"ID", "ID", "The fact, as M002", true}}, forget},
    {"docs", Group::Knowledge, Read, View::Documents, "List documents, and whether the code has kept up",
     {"docs --check", "docs link docs/specs/audit.md T3", "docs confirm docs/specs/audit.md"},
     {{"ACTION", "link|confirm", "link or confirm"}, {"PATH", "PATH", "The document"}, task_argument, task_option,
      {"--check", "", "Exit 1 if any is out of sync"}}, docs},

    {"init", Group::Project, Consent, View::Init, "Set up this repository, or repair and relink it", {"init", "init --base-branch trunk"},
     {{"--control-room-thread", "ID", "The Codex thread to use as the console"},
      {"--base-branch", "B", "Where approved work lands; by default, the branch checked out"}}, init},
    {"install", Group::Project, Consent, View::Installation, "Add the skill, its allow rule and its hooks to Codex", {"install"}, {}, install},
    {"uninstall", Group::Project, Consent, View::Installation, "Take back what install added", {"uninstall"}, {}, uninstall},
    {"doctor", Group::Project, Read, View::Doctor, "Check everything, and say how to mend what is wrong", {"doctor"}, {}, doctor},
    {"clean", Group::Project, Consent, View::Clean, "List the leftovers and saved refs, or delete them", {"clean", "clean T3 --delete"},
     {{"TASK", "T", "Only this task's"}, task_option, {"--delete", "", "Delete them, for good"}}, clean},
    {"config", Group::Project, Consent, View::Settings, "Read or change the project's settings", {"config list", "config set check.test 'make test'"},
     {{"ACTION", "list|get|set|unset", "list, get, set or unset", true}, {"SETTING", "SETTING", "The setting"}, {"VALUE", "VALUE", "Its new value"}}, config},
    {"help", Group::Project, Read, View::Text, "Explain the commands, or one", {"help approve", "help --all"},
     {{"COMMAND", "COMMAND", "The command to explain"}, {"--all", "", "Also list the protocol commands"},
      {"--markdown", "", "Print the whole reference, in Markdown"}, {"--man", "", "Print the man page's source"}}, help},
    {"completion", Group::Project, Read, View::Text, "Print a shell's completion script, for its start-up file to evaluate", {"completion zsh"},
     {{"SHELL", shells, "bash, zsh or fish", true}}, completion},
    {"complete", Group::Internal, Read, View::Text, "List what could come next; the completion scripts run this", {},
     {{"--before", "TEXT", "Each word so far", false, true}, {"--word", "TEXT", "The word being typed"}}, complete},
    {"version", Group::Project, Read, View::Text, "Print the version", {"version"}, {}, version},

    {"settle", Group::Protocol, Change, View::Json, "Apply pending requests and do the Git work that is due", {"settle"}, {}, settle},
    {"register", Group::Protocol, Change, View::Json, "Give a thread a task", {"register --thread-id 019a --name 'Add audit log'"},
     {thread, {"--name", "NAME", name.help, true}, {"--adopt-excluded", "true|false", "Bring back an excluded thread"}}, register_thread},
    {"exclude", Group::Protocol, Change, View::Json, "Keep an unregistered thread out", {"exclude --thread-id 019a --reason brand-forge"},
     {thread, {"--reason", "TEXT", "Why", true}}, exclude},
    {"review-packet", Group::Protocol, Read, View::Json, "Show a task's mental model and decisions", {"review-packet --task T3"}, task, review_packet},
    {"install-routing", Group::Protocol, Consent, View::Json, "Write the routing block and the ignore line", {"install-routing"}, {}, install_routing},
    {"process", Group::Protocol, Consent, View::Json, "Only apply the pending requests", {"process"}, {}, process},
    {"activate-next", Group::Protocol, Consent, View::Json, "Only start what can start", {"activate-next"}, {}, activate_next},
    {"commit-approved", Group::Protocol, Consent, View::Json, "Only land one approved task", {"commit-approved --task T3"}, task, commit_approved},
    {"recover-commit", Group::Protocol, Consent, View::Json, "Finish one interrupted landing", {"recover-commit --task T3"}, task, recover_commit},
  };
  add_event_commands(table);
  return table;
}
// clang-format on

}  // namespace

std::string Invocation::value(std::string_view option) const { return field_text(values, option); }

const std::vector<Command>& command_table() {
  static const auto table = build_table();
  return table;
}

const Command* find_command(std::string_view name) {
  const auto& table = command_table();
  const auto found =
      std::find_if(table.begin(), table.end(), [&](const Command& command) { return command.name == name; });
  return found == table.end() ? nullptr : &*found;
}

const Command& require_command(std::string_view name) {
  if (const auto* command = find_command(name)) return *command;
  // What people bring from Git and the shell.
  static const std::map<std::string_view, std::string_view> habits{
      {"merge", "approve"}, {"commit", "approve"}, {"land", "approve"}, {"list", "queue"},
      {"ls", "queue"},      {"new", "add"},        {"start", "run"},    {"stop", "cancel"},
      {"rm", "cancel"},     {"rebase", "sync"},    {"show", "status"}};
  std::vector<std::string_view> known;
  for (const auto& command : command_table()) {
    if (command.group != Group::Internal) known.push_back(command.name);
  }
  throw Error(usage_error_code, "There is no command '" + sys::echo(name) + "'.",
              sys::suggest(habits.contains(name) ? habits.at(name) : name, known) +
                  "`control-room help` lists the commands.");
}

const std::vector<Option>& common_options() {
  static const std::vector<Option> options{
      {"--json", "", "Print one line of JSON"},
      {"--project-root", "DIR", "A folder in the project; by default, the current one"},
      {"--state-root", "DIR", "Where projects' state is kept; by default, under CODEX_HOME"},
      {"--verbose", "", "Write diagnostics to stderr"},
  };
  return options;
}

std::vector<Option> with_common_options(const Command& command) {
  auto options = command.options;
  options.insert(options.end(), common_options().begin(), common_options().end());
  return options;
}

Reply execute(const Command& command, const Invocation& invocation) {
  try {
    authorize(command, invocation);
    return command.handler(invocation);
  } catch (const std::exception& failure) {
    throw Error::from(failure);
  }
}

Reply execute_in(const engine::Project& project, std::string_view command, Invocation invocation) {
  invocation.values["--project-root"] = project.root().string();
  if (invocation.caller.thread.empty())
    invocation.values["--state-root"] = project.site().state_root.string();
  try {
    return execute(*find_command(command), invocation);
  } catch (const Error& refusal) {
    return {{}, refusal};
  }
}

}  // namespace control_room::commands
