// Small steps and observations shared by the tests of the queue and its upkeep.
#pragma once

#include <string>

#include "support/sandbox.hpp"

namespace control_room::test::steps {

// The message and hint of a refusal.
inline std::string complaint(const Json& reply) {
  const auto& error = reply.at("error");
  return text_at(error, "message") + " " + text_at(error, "hint");
}

inline std::string waiting_on(const Sandbox& box, const std::string& id) {
  return text_at(box.task(id), "waitingOn");
}

inline std::string enqueue_new(const Sandbox& box) {
  auto id = box.add();
  box.ok({"enqueue", id});
  return id;
}

// Records a protocol request without settling it.
inline void request(const Sandbox& box, const std::string& kind, const std::string& id, Words more = {}) {
  more.insert(more.begin(), {"request-" + kind, "--task", id, "--event-key", kind + "-" + id});
  box.ok(more);
}

// Proves that a running task is usable: a new file in its workspace reaches the base branch.
inline void check_lands(const Sandbox& box, const std::string& id, const From& from = {},
                        const std::string& base = "main") {
  const auto file = id + ".txt";
  box.write(fs::path(text_at(box.ok({"path", id}, from), "path")) / file, "work\n");
  CHECK(box.ok({"approve", id, "-m", "Add " + file}, from).at("task").at("state") == "DONE");
  CHECK(box.git({"show", base + ":" + file}, from.folder) == "work");
}

inline std::string branches(const Sandbox& box) { return box.git({"branch", "--format=%(refname:short)"}); }

inline std::string current_branch(const Sandbox& box) { return box.git({"branch", "--show-current"}); }

// HEAD, the branches, the worktrees and the uncommitted changes, for comparing before and after.
inline std::string git_state(const Sandbox& box, const fs::path& folder = {}) {
  return box.shell(
      "cat .git/HEAD; git for-each-ref refs/heads; git worktree list; git status --porcelain -uall", folder);
}

}  // namespace control_room::test::steps
