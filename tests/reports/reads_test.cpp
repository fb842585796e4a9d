// Reads create nothing and change nothing.
#include "support/replies.hpp"

namespace control_room::test {
namespace {

std::vector<Words> project_reads() {
  return {{"queue"},      {"queue", "--all"},       {"log"},        {"titles"},      {"diff", "T1"},
          {"diff", "T2"}, {"diff", "T2", "--stat"}, {"path", "T2"}, {"brief", "T1"}, {"review-packet", "T1"}};
}

}  // namespace

TEST_CASE("Reads in a repository with no project create nothing") {
  const Sandbox sandbox(Start::Repository);
  const auto before = list_files(sandbox.root);
  CHECK(sandbox.run({"status", "--json"}).out == "{\"initialized\":false}\n");
  CHECK(sandbox.ok({"status"}, {"ann"}) == Json{{"initialized", false}});
  for (const auto& words : project_reads())
    CHECK(has(at(sandbox.refused(words), "/error/hint"), "control-room init"));
  CHECK(sandbox.run({"help"}, {.folder = sandbox.home}).status == 0);
  CHECK(list_files(sandbox.root) == before);
}

TEST_CASE_METHOD(Sandbox, "Reads leave the state and the repository byte for byte as they were") {
  start_shared();
  const auto isolated = start_isolated();
  for (const auto& folder : {repo, worktree(isolated)}) {
    write(folder / "a.txt", "changed\n");
    write(folder / "new.txt", "untracked\n");
  }
  ok({"request-cancel", isolated, "--event-key", "pending", "--user-request-id", "1"});
  const auto look = [&] {
    auto listing = list_files(root);
    // SQLite's readers mark their places in this shared memory.
    listing.at(database().lexically_relative(root).string() + "-shm").clear();
    return listing;
  };

  const auto before = look();
  auto reads = project_reads();
  reads.insert(reads.end(), {{"status"}, {"status", "T2"}, {"doctor"}, {"clean"}, {"config", "list"}});
  for (const auto& words : reads) {
    CAPTURE(words);
    ok(words, {"stranger"});
    CHECK(look() == before);
  }
}

}  // namespace control_room::test
