#include "control_room/dispatch/command.hpp"
#include "control_room/domain/reported_paths.hpp"
#include "control_room/knowledge/documents.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::docs_command {
namespace {

constexpr Option action{"ACTION", "link|confirm", "link or confirm"};
constexpr Option path{.name = "PATH", .value = "PATH", .help = "The document", .takes = Takes::Path};
constexpr Option strict{"--check", "", "Exit 1 if any is out of sync"};

struct Listing {
  std::vector<Document> documents;
};

void to_json(Json& json, const Listing& listing) {
  json["documents"] = Json::array();
  for (const auto& document : listing.documents) {
    json["documents"].push_back({{"path", document.path},
                                 {"state", document.state},
                                 {"taskId", document.task},
                                 {"changedFiles", for_report(document.changed)}});
  }
}

void show(Page& page, const Listing& listing) {
  std::vector<Row> rows;
  for (const auto& document : listing.documents) {
    const auto& changed = document.changed;
    const auto colour = document.state == DocumentState::Implemented
                            ? Colour::Green
                            : (changed.empty() ? Colour::Dim : Colour::Red);
    rows.push_back(
        {{std::string(name_of(document.state)), colour},
         {document.path},
         {document.task ? document.task->text() : "", Colour::Bold},
         {changed.empty() ? "" : "changed: " + sys::abbreviate_list(for_report(changed)), Colour::Dim}});
  }
  page.table(rows);
  if (rows.empty())
    page.line("No document matches. `control-room config set docs 'GLOB,GLOB'` says where they are.");
}

Refusal refuse_out_of_sync(const std::vector<Document>& documents) {
  std::vector<std::string> stale;
  for (const auto& document : documents) {
    if (document.state == DocumentState::OutOfSync) stale.push_back(document.path);
  }
  if (stale.empty()) return std::nullopt;
  return Error(ErrorCode::DocumentsOutOfSync, "Out of sync: " + sys::abbreviate_list(stale) + ".",
               "Bring each up to date, then run `control-room docs confirm PATH`.");
}

Reply run(const Invocation& call) {
  const bool links = call.value(action) == "link";
  const bool writes = links || call.value(action) == "confirm";
  if (writes != call.has(path) || (!writes && call.has(action)) || (!links && find_named_task(call)))
    throw Error(ErrorCode::Usage, "That is not a form of `docs`.",
                "Use `docs [--check]`, `docs link PATH [TASK]` or `docs confirm PATH`.");

  auto project = open_project(call, writes ? Access::Write : Access::Read);
  if (!writes) {
    const auto documents = list_documents(project);
    return reply_with(Listing{documents}, call.has(strict) ? refuse_out_of_sync(documents) : std::nullopt);
  }
  const auto named = require_document_path(project, call.value(path));
  links ? link_document(project, named, require_task(project, call).id) : confirm_document(project, named);
  auto documents = list_documents(project);
  std::erase_if(documents, [&](const Document& document) { return document.path != named; });
  return reply_with(Listing{std::move(documents)});
}

}  // namespace

Command define() {
  return {
      .name = "docs",
      .group = Group::Knowledge,
      .permission = for_readers,
      .summary = "List documents, and whether the code has kept up",
      .examples = {"docs --check", "docs link docs/specs/audit.md T3", "docs confirm docs/specs/audit.md"},
      .options = {action, path, task_argument, task_option, strict},
      .run = run,
      .permission_of_form = [](const Invocation& call) {
        return call.has(action) ? std::optional(for_editors) : std::nullopt;
      }};
}

}  // namespace control_room::docs_command
