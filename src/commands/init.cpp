#include "control_room/project/init.hpp"

#include "control_room/dispatch/manual.hpp"
#include "control_room/protocol/project_file_shapes.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/format.hpp"

namespace control_room::init_command {
namespace {

constexpr Option console{"--control-room-thread", "ID", "The Codex thread to use as the console"};
constexpr Option base_branch{"--base-branch", "B",
                             "Where approved work lands; by default, the branch checked out"};

// A file that could not be updated is only reported, since the project itself is set up.
struct Initialized {
  Initialization initialization;
  FileState instructions;
  FileState ignore;
};

void to_json(Json& json, const Initialized& initialized) {
  const auto& [project, created, moved_from, base_commit] = initialized.initialization;
  json = {{"created", created},
          {"projectRoot", project.root().string()},
          {"movedFrom", or_null(moved_from.value_or("").string())},
          {"controlRoomThreadId", or_null(project.record().console_thread)},
          {"controlRoomTitle", console_title},
          {"baseBranch", project.base().name},
          {"baseCommit", or_null(base_commit)},
          {"gitMode", "local-approval-commit"},
          {"databasePath", project.database().string()},
          {"routing", project_file_json(ProjectFile::Instructions, initialized.instructions)},
          {"worktreeIgnore", project_file_json(ProjectFile::Ignore, initialized.ignore)}};
  for (const auto& [words, meaning] : chat_commands)
    json["userCommands"].push_back(sys::format("{}: {}", words, meaning));
}

void show(Page& page, const Initialized& initialized) {
  const auto& [project, created, moved_from, base_commit] = initialized.initialization;
  const char* verb = created ? "Set up" : (moved_from ? "Relinked" : "Checked");
  page.line(sys::format("{} ControlRoom in {}; approved work lands on {}.", verb, project.root().string(),
                        project.base().name));
  for (const auto& file : {initialized.instructions, initialized.ignore}) {
    if (file.failure) page.line("warning: " + file.failure->message_and_hint(), Colour::Yellow);
    if (!file.failure && !file.up_to_date) page.line("Updated " + file.path.string() + ".");
  }
  if (created)
    page.line("Next: `control-room add NAME`, or describe a change in a new Codex thread.", Colour::Dim);
}

Reply run(const Invocation& call) {
  InitRequest request{call.line(console)};
  if (call.has(base_branch)) request.base = Branch{call.line(base_branch)};
  auto initialization = initialize(locate(call), request);
  const auto root = initialization.project.root();
  return reply_with(Initialized{std::move(initialization),
                                update_project_file(root, ProjectFile::Instructions),
                                update_project_file(root, ProjectFile::Ignore)});
}

}  // namespace

Command define() {
  return {.name = "init",
          .group = Group::Project,
          .permission = for_threads_that_ask,
          .summary = "Set up this repository, or repair and relink it",
          .examples = {"init", "init --base-branch trunk"},
          .options = {console, base_branch},
          .run = run};
}

}  // namespace control_room::init_command
