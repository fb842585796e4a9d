// A throwaway HOME, CODEX_HOME and Git repository, for driving the real binary.
#pragma once

#include <string>
#include <vector>

#include "control_room/sys/descriptor.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/json_fields.hpp"
#include "control_room/sys/process.hpp"
#include "control_room/sys/temporary_folder.hpp"
#include "support/catch.hpp"

namespace control_room::test {

using Words = std::vector<std::string>;

// Where and as whom a command runs. By default: in the repository, from a terminal.
struct From {
  std::string thread;  // the calling Codex thread
  fs::path folder;
  sys::Environment environment;
};

enum class Start {
  Unborn,      // `git init` and nothing else
  Repository,  // one commit on main, with a.txt, b.txt and c.txt, each holding "1\n2\n3\n4\n5\n"
  Project,     // the same, then `control-room init`, with its edits committed
};

class Sandbox {
 public:
  explicit Sandbox(Start start = Start::Project);

  // The command that runs `words` with this sandbox's environment. It asserts nothing, so threads may use it.
  [[nodiscard]] sys::Command command(Words words, const From& from = {}) const;
  // Runs control-room, whatever comes of it.
  [[nodiscard]] sys::Finished run(Words words, const From& from = {}) const;
  // These add --json, require exit 0 or exit 1, and return what it printed.
  Json ok(Words words, const From& from = {}) const;
  Json refused(Words words, const From& from = {}) const;

  // These require success, and return the output without its final
  // newline. An empty folder is the repository.
  std::string git(Words words, const fs::path& folder = {}) const;
  std::string shell(const std::string& script, const fs::path& folder = {}) const;

  // A relative path starts at the repository. Reading a missing file gives "<missing>".
  void write(const fs::path& file, const std::string& text) const;
  [[nodiscard]] std::string read(const fs::path& file) const;
  void write_hook(const std::string& name, const std::string& script) const;
  // Writes one file and commits only that, as a user would by hand.
  void commit(const fs::path& file, const std::string& text, const fs::path& folder = {}) const;

  // These add a task with no thread, and return its ID.
  std::string add(const std::string& name = "A task") const;
  std::string start_shared(const std::string& name = "A shared task") const;
  std::string start_isolated(const std::string& name = "An isolated task") const;

  [[nodiscard]] Json task(const std::string& id) const;
  [[nodiscard]] std::string state(const std::string& id) const;
  [[nodiscard]] fs::path worktree(const std::string& id) const {
    return repo / ".control-room/worktrees" / id;
  }
  [[nodiscard]] fs::path database() const;
  // `git status --porcelain -uall`
  [[nodiscard]] std::string changes(const fs::path& folder = {}) const;
  // The file as it is on main, exactly; or "<missing>".
  [[nodiscard]] std::string on_main(const std::string& file) const;

 private:
  sys::TemporaryFolder folder_;

 public:
  fs::path root;  // holds the three below
  fs::path home;
  fs::path codex_home;
  fs::path repo;
};

// The seeds of a random test. CONTROL_ROOM_FIRST_SEED and CONTROL_ROOM_SEED_COUNT choose others.
std::vector<unsigned> list_seeds(unsigned usual_first, unsigned usual_count);

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace control_room::test

// Catch2 would otherwise print JSON as a range of ranges, without end.
template <>
struct Catch::StringMaker<control_room::Json> {
  static std::string convert(const control_room::Json& value) { return control_room::to_text(value); }
};
