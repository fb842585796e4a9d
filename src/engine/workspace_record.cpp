#include "workspace_record.hpp"

#include "stored_paths.hpp"

namespace control_room::engine {
namespace {

Json write_entry(const git::Entry& entry) { return Json::array({entry.mode, entry.id.hex}); }
git::Entry read_entry(const Json& stored) {
  return {stored.at(0).get<std::uint32_t>(), {stored.at(1).get<std::string>()}};
}
Json write_approval(const Format2Approval& approval) {
  return {{"parent", approval.parent.hex},
          {"tree", approval.tree.hex},
          {"staged", approval.staged.hex},
          {"madeOnBase", approval.made_on_base}};
}

Format2Approval read_approval(const Json& stored) {
  return {id_at(stored, "parent"), id_at(stored, "tree"), id_at(stored, "staged"),
          stored.at("madeOnBase").get<bool>()};
}

Json write_step(const Step& step) {
  if (const auto* starting = std::get_if<Starting>(&step)) {
    return {{"kind", "starting"}, {"isolated", starting->mode == WorkspaceMode::Isolated}};
  }
  if (const auto* shifting = std::get_if<Shifting>(&step)) {
    return {{"kind", "shifting"},
            {"ref", shifting->ref.name},
            {"expected", shifting->ref.expected.hex},
            {"target", shifting->ref.target.hex},
            {"recordAfter", shifting->record_after}};
  }
  if (const auto* leaving = std::get_if<Leaving>(&step)) {
    return {{"kind", "leaving"},
            {"from", leaving->files_from.hex},
            {"to", leaving->files_to.hex},
            {"repositories", write_paths(leaving->repositories)},
            {"hasChanges", leaving->has_changes}};
  }
  if (const auto* committing = std::get_if<Committing>(&step)) {
    return {{"kind", "committing"},
            {"tip", committing->tip.hex},
            {"parent", committing->parent.hex},
            {"onBase", committing->on_base},
            {"reason", committing->reason}};
  }
  if (const auto* advancing = std::get_if<Advancing>(&step))
    return {
        {"kind", "advancing"}, {"baseBefore", advancing->base_before.hex}, {"commit", advancing->commit.hex}};
  return std::holds_alternative<Copying>(step) ? Json{{"kind", "copying"}} : Json();
}

Step read_step(const Json& stored) {
  const auto kind = text_at(stored, "kind");
  if (kind == "starting")
    return Starting{stored.at("isolated").get<bool>() ? WorkspaceMode::Isolated : WorkspaceMode::Shared};
  if (kind == "shifting") {
    return Shifting{{text_at(stored, "ref"), id_at(stored, "expected"), id_at(stored, "target")},
                    text_at(stored, "recordAfter")};
  }
  if (kind == "leaving") {
    return Leaving{id_at(stored, "from"), id_at(stored, "to"), read_paths(stored.at("repositories")),
                   stored.at("hasChanges").get<bool>()};
  }
  if (kind == "committing")
    return Committing{id_at(stored, "tip"), id_at(stored, "parent"), stored.at("onBase").get<bool>(),
                      text_at(stored, "reason")};
  if (kind == "advancing") return Advancing{id_at(stored, "baseBefore"), id_at(stored, "commit")};
  return kind == "copying" ? Step(Copying{}) : Step();
}

}  // namespace

Json serialize(const WorkspaceRecord& record) {
  auto foreign = Json::array();
  for (const auto& [path, change] : record.foreign_changes) {
    foreign.push_back(Json::array(
        {write_path(path), write_entry(change.before), write_entry(change.after), change.author}));
  }
  auto conflicts = Json::array();
  for (const auto& [path, written] : record.conflicts)
    conflicts.push_back(Json::array({write_path(path), write_entry(written)}));
  auto copies = Json::array();
  for (const auto& [path, hash] : record.copies) copies.push_back(Json::array({write_path(path), hash}));
  return {{"baseCommit", record.base_commit.hex},
          {"copies", std::move(copies)},
          {"userFiles", record.user_files},
          {"movedUserFiles", write_paths(record.moved_user_files)},
          {"needsSetup", record.needs_setup},
          {"setupMayRewrite", write_paths(record.setup_may_rewrite)},
          {"needsRevision", record.needs_revision},
          {"restored", write_paths(record.restored)},
          {"wasLost", record.was_lost},
          {"landedHead", record.landed_head.hex},
          {"foreignChanges", std::move(foreign)},
          {"foreignRepositories", write_paths(record.foreign_repositories)},
          {"ignored", write_paths(record.format2_ignored)},
          {"startedAt", static_cast<std::int64_t>(record.started_at.time_since_epoch().count())},
          {"conflicts", std::move(conflicts)},
          {"hasHadMarkers", record.has_had_markers},
          {"alteredUserFiles", record.altered_user_files},
          {"landed", record.landed},
          {"approval", record.format2_approval ? write_approval(*record.format2_approval) : Json()},
          {"step", write_step(record.step)}};
}

WorkspaceRecord deserialize(const Json& stored) {
  WorkspaceRecord record{.base_commit = id_at(stored, "baseCommit"),
                         .foreign_repositories = read_path_set(stored.at("foreignRepositories")),
                         .user_files = text_at(stored, "userFiles"),
                         .moved_user_files = read_path_set(member(stored, "movedUserFiles")),
                         .format2_ignored = read_path_set(stored.at("ignored")),
                         .needs_setup = stored.value("needsSetup", false),
                         .setup_may_rewrite = read_path_set(member(stored, "setupMayRewrite")),
                         .needs_revision = stored.value("needsRevision", false),
                         .restored = read_path_set(member(stored, "restored")),
                         .was_lost = stored.value("wasLost", false),
                         .has_had_markers = stored.at("hasHadMarkers").get<bool>(),
                         .altered_user_files = stored.at("alteredUserFiles").get<bool>(),
                         .landed = stored.at("landed").get<bool>(),
                         .landed_head = id_at(stored, "landedHead"),
                         .step = read_step(stored.at("step"))};
  for (const auto& row : stored.at("foreignChanges")) {
    record.foreign_changes[read_path(row.at(0))] = {read_entry(row.at(1)), read_entry(row.at(2)),
                                                    row.at(3).get<Author>()};
  }
  record.started_at =
      fs::file_time_type(fs::file_time_type::duration(stored.at("startedAt").get<std::int64_t>()));
  for (const auto& row : stored.at("conflicts"))
    record.conflicts[read_path(row.at(0))] = read_entry(row.at(1));
  for (const auto& row : stored.at("copies"))
    record.copies[read_path(row.at(0))] = row.at(1).get<std::string>();
  if (!stored.at("approval").is_null()) record.format2_approval = read_approval(stored.at("approval"));
  return record;
}

WorkspaceRecord load_record(Project& project, const Task& task) {
  const auto stored = project.store().load_document(task.id, "workspace");
  return stored.is_null() ? WorkspaceRecord{task.base_commit} : deserialize(stored);
}

}  // namespace control_room::engine
