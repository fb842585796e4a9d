// One running task in a sandbox, and the questions that every test of a commit asks about it.
#pragma once

#include <string>

#include "support/sandbox.hpp"

namespace control_room::test {

enum class Place { Shared, Isolated };

inline const char* describe(Place place) { return place == Place::Shared ? "shared" : "isolated"; }

// Shell that commits everything in the current folder.
inline const std::string commit_all = "\ngit add -A; git commit -qm 'By hand'\n";

class Workbench : public Sandbox {
 public:
  using Sandbox::Sandbox;

  void start(Place place) { id = place == Place::Shared ? start_shared() : start_isolated(); }
  // Asked each time, because a shared task can be moved aside.
  [[nodiscard]] fs::path workspace() const { return task(id).at("workspacePath").get<std::string>(); }
  void work(const std::string& script) const { shell(script, workspace()); }

  // Runs `script` in a checkout of main, borrowing one if a shared task has the primary.
  void on_base(const std::string& script) const {
    if (branch() == "main") {
      shell(script);
      return;
    }
    const auto side = root / "side";
    git({"worktree", "add", "--quiet", side.string(), "main"});
    shell(script, side);
    git({"worktree", "remove", "--force", side.string()});
  }

  [[nodiscard]] std::string branch() const { return git({"branch", "--show-current"}); }
  [[nodiscard]] std::string tip() const { return git({"rev-parse", "main"}); }
  [[nodiscard]] std::string subjects_since(const std::string& commit) const {
    return git({"log", "--format=%s", commit + "..main"});
  }
  [[nodiscard]] std::string files_since(const std::string& commit) const {
    return git({"diff", "--name-status", "--no-renames", commit, "main"});
  }
  // Each file's name and checksum, whatever Git thinks of it.
  [[nodiscard]] std::string files_in(const fs::path& folder) const {
    return shell(
        "find . -name .git -prune -o -name .control-room -prune -o -type f -exec cksum {} + -o -type l -print"
        " | sort",
        folder);
  }

  // Requires that the approval lands, and returns its completion.
  Json land(const std::string& subject = "Do the work", const From& from = {}) const {
    const auto reply = ok({"approve", id, "-m", subject}, from);
    REQUIRE(state(id) == "DONE");
    return reply.at("completions").at(0);
  }

  // Requires that the approval returns with the base, the files and the state as they were.
  // Gives the cause and the next step.
  std::string returned() const {
    const auto base = tip();
    const auto before = state(id);
    const auto files = files_in(workspace());
    const auto error = refused({"approve", id, "-m", "Try the work"}).at("error");
    INFO(to_text(error));
    CHECK(tip() == base);
    REQUIRE(state(id) == before);
    CHECK(files_in(workspace()) == files);
    CHECK_FALSE(text_at(error, "hint").empty());
    return text_at(error, "message") + "\n" + text_at(error, "hint");
  }

  // Requires that the approval blocks the task with the base unmoved, and returns the conflicted paths.
  Json conflicts() const {
    const auto base = tip();
    const auto completion = refused({"approve", id, "-m", "Try the work"}).at("completions").at(0);
    INFO(to_text(completion));
    CHECK(tip() == base);
    REQUIRE(state(id) == "BLOCKED");
    return completion.at("conflicts");
  }

  // Whether a file with this line is in any commit that a ref reaches.
  [[nodiscard]] bool is_saved(const std::string& line) const {
    return has(git({"log", "--all", "--patch", "--text", "--format="}), "+" + line);
  }

  std::string id;
};

inline Json paths(const Words& files) { return files; }

}  // namespace control_room::test
