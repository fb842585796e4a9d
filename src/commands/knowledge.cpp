// Commands for what the project knows: its facts, its context and its documents.
#include "context.hpp"
#include "control_room/domain/events.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/engine/documents.hpp"
#include "control_room/engine/memory.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"

namespace control_room::commands {
namespace {

Json describe_fact(const engine::Fact& fact) {
  return {{"id", fact.id}, {"kind", fact.kind}, {"text", fact.text}};
}

Reply describe_documents(const std::vector<engine::Document>& documents, bool strict) {
  constexpr std::array states{"awaiting implementation", "implemented", "out of sync"};
  auto described = Json::array();
  std::vector<std::string> stale;
  for (const auto& document : documents) {
    described.push_back({{"path", document.path},
                         {"state", states.at(static_cast<std::size_t>(document.state))},
                         {"taskId", document.task ? Json(document.task->text()) : Json()},
                         {"changedFiles", engine::describe_paths(document.changed)}});
    if (document.state == engine::DocumentState::OutOfSync) stale.push_back(document.path);
  }
  Reply reply{{{"documents", std::move(described)}}};
  if (strict && !stale.empty()) {
    reply.failure = Error("DOCUMENTS_OUT_OF_SYNC", "Out of sync: " + sys::abbreviate_list(stale) + ".",
                          "Bring each up to date, then run `control-room docs confirm PATH`.");
  }
  return reply;
}

}  // namespace

Reply remember(const Invocation& call) {
  if (call.has("TEXT") != call.has("--kind"))
    throw Error(usage_error_code, "A fact needs both --kind and its text.",
                "`control-room help remember` has examples.");
  if (call.has("TEXT")) {
    const auto kind =
        require_field({.type = FieldType::Choice, .choices = fact_kinds}, "--kind", call.value("--kind"));
    const auto text = require_text("The fact", call.value("TEXT"), limits::text);
    auto project = open_project(call, Access::Write);
    return {describe_fact(engine::remember(project, kind, text))};
  }
  auto project = open_project(call, Access::Read);
  auto facts = Json::array();
  for (const auto& fact : engine::load_facts(project)) facts.push_back(describe_fact(fact));
  return {{{"facts", std::move(facts)}}};
}

Reply forget(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  auto body = describe_fact(engine::forget(project, require_line("The ID", call.value("ID"), limits::key)));
  body["forgotten"] = true;
  return {std::move(body)};
}

Reply context(const Invocation& call) {
  const auto most = static_cast<std::size_t>(
      find_number(call, "--max-bytes", smallest_capsule, INT64_MAX).value_or(engine::usual_capsule_bytes));
  auto project = open_project(call, Access::Read);
  const auto moment = project.store().begin(Access::Read);
  const auto task = find_task(project, call);
  auto capsule = engine::build_context(project, task, most);
  return {{{"taskId", task ? Json(task->id.text()) : Json()},
           {"dropped", std::move(capsule.dropped)},
           {"context", std::move(capsule.text)}}};
}

Reply docs(const Invocation& call) {
  const auto action = call.value("ACTION");
  const bool writes = action == "link" || action == "confirm";
  if (writes != call.has("PATH") || (!writes && call.has("ACTION")) ||
      (action != "link" && find_named_task(call))) {
    throw Error(usage_error_code, "That is not a form of `docs`.",
                "Use `docs [--check]`, `docs link PATH [TASK]` or `docs confirm PATH`.");
  }
  auto project = open_project(call, writes ? Access::Write : Access::Read);
  if (!writes) return describe_documents(engine::list_documents(project), call.has("--check"));

  const auto path = engine::require_document_path(project, call.value("PATH"));
  if (action == "link") {
    engine::link_document(project, path, require_task(project, call).id);
  } else {
    engine::confirm_document(project, path);
  }
  auto documents = engine::list_documents(project);
  std::erase_if(documents, [&](const engine::Document& document) { return document.path != path; });
  return describe_documents(documents, false);
}

}  // namespace control_room::commands
