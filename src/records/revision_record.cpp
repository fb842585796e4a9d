#include "control_room/records/revision_record.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* revision_kind = "revision";
constexpr const char* selection_kind = "selection";

}  // namespace

void list_fields(JsonFields& fields, Revision& revision) {
  fields.required("number", revision.number);
  fields.required("commit", revision.commit);
  fields.required("parent", revision.parent);
  fields.required("head", revision.head);
  fields.required("tree", revision.tree);
  fields.required("staged", revision.staged);
  fields.required("stamp", revision.stamp);
}

Revision load_revision(Project& project, TaskId task, std::int64_t number) {
  return find_record<Revision>(project, task, revision_kind, number).value();
}

void store_revision(Project& project, Task& task, Revision& revision) {
  const auto latest = find_record<Revision>(project, task.id, revision_kind, task.latest_revision);
  revision.number = latest && has_same_content(*latest, revision)
                        ? task.latest_revision
                        : project.store().append_to_series(task.id, revision_kind, Json::object());
  project.store().save_record(task.id, revision_kind, revision, revision.number);
  task.latest_revision = revision.number;
}

Selection load_selection(Project& project, const Task& task) {
  return {load_record<std::map<std::string, Choice>>(project, task.id, selection_kind),
          task.includes_preexisting};
}

void save_selection(Project& project, TaskId task, const Selection& selection) {
  project.store().save_record(task, selection_kind, or_null(selection.paths));
}

}  // namespace control_room
