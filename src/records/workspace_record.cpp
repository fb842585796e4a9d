#include "control_room/records/workspace_record.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* workspace_kind = "workspace";
constexpr const char* setup_kind = "setup";
constexpr const char* before_setup_kind = "before-setup";

// A map by path is stored as rows: each has the path, and then the cells of its value.
template <typename Value>
struct PathRows {
  std::map<std::string, Value>* by_path;
};

Json write_entry(const git::Entry& entry) { return Json::array({entry.mode, entry.id}); }
git::Entry read_entry(const Json& stored) {
  return {stored.at(0).get<std::uint32_t>(), stored.at(1).get<ObjectId>()};
}

void write_cells(Json& row, const std::string& text) { row.push_back(text); }
void read_cells(const Json& row, std::string& text) { row.at(1).get_to(text); }

void write_cells(Json& row, const git::Entry& entry) { row.push_back(write_entry(entry)); }
void read_cells(const Json& row, git::Entry& entry) { entry = read_entry(row.at(1)); }

void write_cells(Json& row, const ForeignChange& change) {
  write_cells(row, change.before);
  write_cells(row, change.after);
  row.push_back(change.author);
}

void read_cells(const Json& row, ForeignChange& change) {
  change = {read_entry(row.at(1)), read_entry(row.at(2)), row.at(3).get<Author>()};
}

template <typename Value>
void to_json(Json& json, const PathRows<Value>& rows) {
  json = Json::array();
  for (const auto& [path, value] : *rows.by_path) {
    json.push_back(Json::array({write_path(path)}));
    write_cells(json.back(), value);
  }
}

template <typename Value>
void from_json(const Json& json, PathRows<Value>& rows) {
  for (const auto& row : json) read_cells(row, (*rows.by_path)[read_path(row.at(0))]);
}

struct SetupRecord {
  std::string failure;
};

void list_fields(JsonFields& fields, SetupRecord& setup) { fields.required("failure", setup.failure); }

}  // namespace

void list_fields(JsonFields& fields, WorkspaceRecord& record);

void list_fields(JsonFields& fields, Format2Approval& approval) {
  fields.required("parent", approval.parent);
  fields.required("tree", approval.tree);
  fields.added("staged", approval.staged);
  fields.required("madeOnBase", approval.made_on_base);
}

void list_fields(JsonFields& fields, Starting& step) {
  bool isolated = step.mode == WorkspaceMode::Isolated;
  fields.required("isolated", isolated);
  if (fields.is_reading() && isolated) step.mode = WorkspaceMode::Isolated;
}

void list_fields(JsonFields& fields, Syncing& step) {
  fields.required("ref", step.ref.name);
  fields.required("expected", step.ref.expected);
  fields.required("target", step.ref.target);
  auto after = fields.is_reading() ? "" : to_text(*step.record_after);
  fields.required("recordAfter", after);
  if (fields.is_reading())
    step.record_after = std::make_shared<WorkspaceRecord>(parse_json(after).get<WorkspaceRecord>());
}

void list_fields(JsonFields& /*fields*/, Copying& /*step*/) {}

void list_fields(JsonFields& fields, Leaving& step) {
  fields.required("from", step.files_from);
  fields.required("to", step.files_to);
  fields.required("repositories", as_paths(step.repositories));
  fields.required("hasChanges", step.has_changes);
}

void list_fields(JsonFields& fields, Committing& step) {
  fields.required("tip", step.tip);
  fields.required("parent", step.parent);
  fields.required("onBase", step.on_base);
  fields.required("reason", step.reason);
}

void list_fields(JsonFields& fields, Advancing& step) {
  fields.required("baseBefore", step.base_before);
  fields.required("commit", step.commit);
}

void to_json(Json& json, const Step& step) {
  std::visit(
      [&](const auto& each) {
        json = each;
        json["kind"] = each.kind;
      },
      step);
}

void from_json(const Json& json, Step& step) {
  step = read_alternative<Step>(json.at("kind").get<std::string>(), json).value();
}

void list_fields(JsonFields& fields, WorkspaceRecord& record) {
  fields.required("baseCommit", record.base_commit);
  fields.optional("stackBase", record.stack_base);
  fields.optional("stackedRevisions", record.stacked_revisions);
  fields.required("foreignChanges", PathRows<ForeignChange>{&record.foreign_changes});
  fields.required("foreignRepositories", as_paths(record.foreign_repositories));
  fields.required("startedAt", record.started_at);
  fields.added("userFiles", record.user_files);
  fields.added("movedUserFiles", as_paths(record.moved_user_files));
  fields.required("ignored", as_paths(record.format2_ignored));
  fields.required("conflicts", PathRows<git::Entry>{&record.conflicts});
  fields.required("copies", PathRows<std::string>{&record.copies});
  fields.added("needsSetup", record.needs_setup);
  fields.added("setupMayRewrite", as_paths(record.setup_may_rewrite));
  fields.added("needsRevision", record.needs_revision);
  fields.added("restored", as_paths(record.restored));
  fields.added("wasLost", record.was_lost);
  fields.required("hasHadMarkers", record.has_had_markers);
  fields.required("alteredUserFiles", record.altered_user_files);
  fields.required("landed", record.landed);
  fields.added("landedHead", record.landed_head);
  fields.required("approval", record.format2_approval);
  fields.required("step", record.step);
}

WorkspaceRecord load_workspace_record(Project& project, const Task& task) {
  return find_record<WorkspaceRecord>(project, task.id, workspace_kind)
      .value_or(WorkspaceRecord{task.base_commit});
}

void save_workspace_record(Project& project, const Task& task, const WorkspaceRecord& record) {
  project.store().save_record(task.id, workspace_kind,
                              task.has_workspace || record.step ? Json(record) : Json());
}

std::string load_setup_failure(Project& project, TaskId task) {
  return load_record<SetupRecord>(project, task, setup_kind).failure;
}

void save_setup_failure(Project& project, TaskId task, const std::string& failure) {
  if (failure != load_setup_failure(project, task))
    project.store().save_record(task, setup_kind, SetupRecord{failure});
}

std::set<std::string> load_changes_before_setup(Project& project, TaskId task) {
  return load_record<std::set<std::string>>(project, task, before_setup_kind);
}

void save_changes_before_setup(Project& project, TaskId task, const std::set<std::string>& stamps) {
  project.store().save_record(task, before_setup_kind, or_null(stamps));
}

}  // namespace control_room
