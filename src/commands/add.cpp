#include "control_room/dispatch/command.hpp"
#include "control_room/knowledge/documents.hpp"
#include "event_options.hpp"
#include "membership.hpp"

namespace control_room::add_command {
namespace {

constexpr Option from_doc{.name = "--from-doc",
                          .value = "PATH",
                          .help = "Link this document, and name the task after it",
                          .takes = Takes::Path};

Reply run(const Invocation& call) {
  require_name_or(call, from_doc);
  auto project = open_project(call, Access::Write);
  const auto document = call.has(from_doc) ? require_document_path(project, call.value(from_doc)) : "";
  const auto name = call.has(name_argument)
                        ? require_name(call.value(name_argument))
                        : name_after_document(project.location().folder / call.value(from_doc));
  auto draft = read_draft(project, call, name);
  if (!document.empty()) draft.card.read.insert(draft.card.read.begin(), document);

  const auto registration = register_task(project, draft, Exclusions::Adopt, Titles::StayDue);
  if (!document.empty()) link_document(project, document, registration.task.id);
  return reply_to_joining(project, call, registration);
}

}  // namespace

Command define() {
  auto options = card_options();
  options.insert(options.begin(), {name_argument, from_doc, agent_option});
  return {.name = "add",
          .group = Group::Queue,
          .permission = for_editors,
          .summary = "Make a task that has no Codex thread",
          .examples = {"add 'Add audit log'", "add --from-doc docs/specs/audit.md --allow 'src/**'"},
          .options = std::move(options),
          .run = run};
}

}  // namespace control_room::add_command
