#include "control_room/project/projects.hpp"

#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/views/task_text.hpp"

namespace control_room::projects_command {
namespace {

struct ListedProject {
  std::string id;
  fs::path root;
  Branch base;
  StateCounts counts;
  bool is_current = false;
};

struct Listing {
  std::vector<ListedProject> projects;
  std::vector<std::string> warnings;
};

void to_json(Json& json, const ListedProject& project) {
  json = {{"projectId", project.id},
          {"name", project.root.filename().string()},
          {"projectRoot", project.root.string()},
          {"baseBranch", project.base.name},
          {"stateCounts", project.counts},
          {"current", project.is_current}};
}

void to_json(Json& json, const Listing& listing) {
  json = {{"projects", listing.projects}, {"warnings", listing.warnings}};
}

void show(Page& page, const Listing& listing) {
  std::vector<Row> rows;
  for (const auto& project : listing.projects) {
    rows.push_back({{project.is_current ? "*" : " "},
                    {project.root.string(), Colour::Bold},
                    {project.base.name, Colour::Dim},
                    {describe_counts(project.counts)}});
  }
  page.table(rows);
  for (const auto& warning : listing.warnings) page.line("warning: " + warning, Colour::Yellow);
  if (rows.empty() && listing.warnings.empty())
    page.line("You have no projects. `control-room init` in a repository makes one.");
}

Reply run(const Invocation& call) {
  auto found = list_projects(state_root_or_default(call.value(state_root_option)));
  Listing listing{.warnings = found.problems};
  for (auto& project : found.projects)
    listing.projects.push_back({project.id(), project.root(), project.base(), count_states(project)});

  // They are sorted by path, so the innermost comes last.
  const auto here = fs::weakly_canonical(fs::absolute(project_folder(call)));
  const auto current =
      std::find_if(listing.projects.rbegin(), listing.projects.rend(),
                   [&](const ListedProject& project) { return sys::is_within(here, project.root); });
  if (current != listing.projects.rend()) current->is_current = true;
  return reply_with(std::move(listing));
}

}  // namespace

Command define() {
  return {.name = "projects",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "List all your projects",
          .examples = {"projects"},
          .run = run};
}

}  // namespace control_room::projects_command
