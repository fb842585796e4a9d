#include "workspace_record.hpp"

#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

// JSON holds only Unicode and a path may be any bytes, so the rare one
// that is not UTF-8 is stored as numbers.
Json write_path(const std::string& path) {
  return sys::decode_utf8(path) ? Json(path) : Json(std::vector<unsigned char>(path.begin(), path.end()));
}

std::string read_path(const Json& stored) {
  if (stored.is_string()) return stored;
  const auto bytes = stored.get<std::vector<unsigned char>>();
  return {bytes.begin(), bytes.end()};
}

Json write_paths(const auto& paths) {
  auto stored = Json::array();
  for (const auto& path : paths) stored.push_back(write_path(path));
  return stored;
}

std::vector<std::string> read_paths(const Json& stored) {
  std::vector<std::string> paths;
  for (const auto& path : stored) paths.push_back(read_path(path));
  return paths;
}

Json write_entry(const git::Entry& entry) { return Json::array({entry.mode, entry.id.hex}); }
git::Entry read_entry(const Json& stored) {
  return {stored.at(0).get<std::uint32_t>(), {stored.at(1).get<std::string>()}};
}
ObjectId id_at(const Json& stored, const char* key) { return {text_at(stored, key)}; }

Json write_approval(const Approval& approval) {
  Json stored{{"parent", approval.parent.hex},
              {"tree", approval.tree.hex},
              {"staged", approval.staged.hex},
              {"approvedTree", approval.approved_tree.hex},
              {"madeOnBase", approval.made_on_base},
              {"hadChanges", approval.had_changes},
              {"leftUncommitted", write_paths(approval.left_uncommitted)}};
  if (const auto& before = approval.before_squash) {
    stored["beforeSquash"] = {{"baseCommit", before->base_commit.hex},
                              {"head", before->head.hex},
                              {"tree", before->tree.hex},
                              {"staged", before->staged.hex}};
  }
  return stored;
}

Approval read_approval(const Json& stored) {
  Approval approval{id_at(stored, "parent"),
                    id_at(stored, "tree"),
                    id_at(stored, "staged"),
                    std::nullopt,
                    id_at(stored, "approvedTree"),
                    stored.at("madeOnBase").get<bool>(),
                    stored.at("hadChanges").get<bool>(),
                    read_paths(stored.at("leftUncommitted"))};
  if (const auto before = stored.find("beforeSquash"); before != stored.end()) {
    approval.before_squash = {id_at(*before, "baseCommit"), id_at(*before, "head"), id_at(*before, "tree"),
                              id_at(*before, "staged")};
  }
  return approval;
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
          {"headBeforeTrial", record.head_before_trial.hex},
          {"beforeTrial", record.before_trial ? Json(record.before_trial->hex) : Json()},
          {"foreignChanges", std::move(foreign)},
          {"foreignRepositories", write_paths(record.foreign_repositories)},
          {"ignored", write_paths(record.ignored)},
          {"startedAt", static_cast<std::int64_t>(record.started_at.time_since_epoch().count())},
          {"conflicts", std::move(conflicts)},
          {"hasHadMarkers", record.has_had_markers},
          {"alteredUserFiles", record.altered_user_files},
          {"landed", record.landed},
          {"approval", record.approval ? write_approval(*record.approval) : Json()},
          {"step", write_step(record.step)}};
}

WorkspaceRecord deserialize(const Json& stored) {
  WorkspaceRecord record{.base_commit = id_at(stored, "baseCommit"),
                         .has_had_markers = stored.at("hasHadMarkers").get<bool>(),
                         .altered_user_files = stored.at("alteredUserFiles").get<bool>(),
                         .landed = stored.at("landed").get<bool>(),
                         .step = read_step(stored.at("step"))};
  for (const auto& row : stored.at("foreignChanges")) {
    record.foreign_changes[read_path(row.at(0))] = {read_entry(row.at(1)), read_entry(row.at(2)),
                                                    row.at(3).get<Author>()};
  }
  for (auto& path : read_paths(stored.at("foreignRepositories")))
    record.foreign_repositories.insert(std::move(path));
  for (auto& path : read_paths(stored.at("ignored"))) record.ignored.insert(std::move(path));
  record.started_at =
      fs::file_time_type(fs::file_time_type::duration(stored.at("startedAt").get<std::int64_t>()));
  for (const auto& row : stored.at("conflicts"))
    record.conflicts[read_path(row.at(0))] = read_entry(row.at(1));
  for (const auto& row : stored.at("copies"))
    record.copies[read_path(row.at(0))] = row.at(1).get<std::string>();
  if (!stored.at("beforeTrial").is_null()) record.before_trial = id_at(stored, "beforeTrial");
  record.head_before_trial = id_at(stored, "headBeforeTrial");
  if (!stored.at("approval").is_null()) record.approval = read_approval(stored.at("approval"));
  return record;
}

WorkspaceRecord load_record(Project& project, const Task& task) {
  const auto stored = project.store().load_document(task.id, "workspace");
  return stored.is_null() ? WorkspaceRecord{task.base_commit} : deserialize(stored);
}

}  // namespace control_room::engine
