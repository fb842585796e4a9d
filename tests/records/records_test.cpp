// Stored records come back as they were saved, and what an older release stored can still be read.
#include "control_room/records/approval_record.hpp"
#include "control_room/records/outcomes.hpp"
#include "control_room/records/review_record.hpp"
#include "control_room/records/workspace_record.hpp"
#include "control_room/store/store.hpp"
#include "support/in_process.hpp"

namespace control_room::test {

TEST_CASE_METHOD(OpenProject, "A workspace record keeps paths that are not UTF-8, and its step") {
  const std::string odd = "caf\xE9.txt";
  const Task task{.id = create(), .has_workspace = true};
  WorkspaceRecord after{.base_commit = {"b2"}, .restored = {odd}};
  after.foreign_changes[odd] = {{0100644, {"aa"}}, {0100755, {"bb"}}, Author::Setup};
  save_workspace_record(
      project, task,
      {.base_commit = {"b1"},
       .copies = {{odd, "hash"}},
       .step = Syncing{{"refs/heads/x", {"b1"}, {"b2"}}, std::make_shared<WorkspaceRecord>(after)}});

  const auto loaded = load_workspace_record(project, task);
  CHECK(loaded.copies.at(odd) == "hash");
  const auto* step = loaded.find_step<Syncing>();
  REQUIRE(step != nullptr);
  CHECK(step->ref.target.hex == "b2");
  CHECK(step->record_after->restored == std::set{odd});
  CHECK(step->record_after->foreign_changes.at(odd).after == git::Entry{0100755, {"bb"}});
  CHECK(step->record_after->foreign_changes.at(odd).author == Author::Setup);
  CHECK_FALSE(step->record_after->step.has_value());
}

TEST_CASE_METHOD(OpenProject, "An approval keeps its refusal") {
  const auto id = create();
  save_approval(project, id, {.event = 7, .refusal = Error(ErrorCode::ForbiddenPaths, "No.", "Undo it.")});
  const auto loaded = find_approval(project, id).value();
  CHECK(loaded.event == 7);
  CHECK(loaded.refusal.value().code() == ErrorCode::ForbiddenPaths);
  CHECK(loaded.refusal.value().message_and_hint() == "No. Undo it.");
  CHECK_FALSE(loaded.revision.has_value());
}

TEST_CASE_METHOD(OpenProject, "A record that lacks a required key is refused, not read as empty") {
  const auto id = create();
  save_approval(project, id, {.event = 7});
  auto stored = project.store().load_record(id, "approval");
  stored.erase("candidate");
  project.store().save_record(id, "approval", stored);
  CHECK_THROWS_WITH(find_approval(project, id), Catch::Matchers::ContainsSubstring("candidate"));
}

TEST_CASE_METHOD(OpenProject, "A review from before revisions is read with defaults") {
  const auto id = create();
  project.store().save_record(id, "review",
                              parse_json(R"({"tree":"ab","changedFiles":["a.txt"],"summary":null})"));
  const auto review = find_review(project, id).value();
  CHECK(review.changed_files == Words{"a.txt"});
  CHECK(review.revision == 0);
  CHECK_FALSE(review.changed_since_last_review.has_value());
}

TEST_CASE_METHOD(OpenProject, "Each kind of outcome comes back from the log unchanged") {
  const auto id = create();
  const Error error(ErrorCode::Busy, "Busy.", "Wait.");
  const std::vector<outcome::Result> results{outcome::Started{true},
                                             outcome::NotStarted{error},
                                             outcome::Landed{.commit = {"c1"},
                                                             .committed = true,
                                                             .files = {"a.txt"},
                                                             .file_count = 1,
                                                             .record = LandingRecord{{"ada", "board"}}},
                                             outcome::Conflicted{{"a.txt"}},
                                             outcome::Returned{error},
                                             outcome::Released{outcome::ReasonToKeep::Commits, "/w"},
                                             outcome::Synced{true, "refs/x", {"b.txt"}},
                                             outcome::SetUp{true},
                                             outcome::Resolved{"a.txt"},
                                             outcome::Failed{error},
                                             outcome::Undone{{"c2"}, {"c1"}, {"a.txt"}, {id}},
                                             outcome::Restored{},
                                             outcome::SentBack{{}, "test"},
                                             outcome::CarriedOver{2, true}};
  REQUIRE(results.size() == std::variant_size_v<outcome::Result>);
  for (const auto& result : results) log_outcome(project, {id, 1, result});

  const auto loaded = load_outcomes(project, id, 1);
  REQUIRE(loaded.size() == results.size());
  for (std::size_t at = 0; at < results.size(); ++at) {
    CHECK(loaded[at].result.index() == at);
    CHECK(Json(loaded[at].result) == Json(results[at]));
  }
}

}  // namespace control_room::test
