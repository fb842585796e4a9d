#include "crash_bench.hpp"

#include <algorithm>
#include <csignal>
#include <set>

#include "control_room/sys/text.hpp"

namespace control_room::test {
namespace {

void replace_folder(const fs::path& target, const fs::path& source) {
  fs::remove_all(target);
  fs::copy(source, target, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
}

Words lines_of(const std::string& text) {
  const auto lines = sys::split(text, '\n');
  return {lines.begin(), lines.end()};
}

std::string uncommitted_paths(const Sandbox& box, const fs::path& folder) {
  std::set<std::string> paths;
  for (const auto& line : lines_of(box.changes(folder))) paths.insert(line.substr(3));
  return sys::join({paths.begin(), paths.end()}, " ");
}

}  // namespace

bool is_exhaustive() { return sys::find_variable("CONTROL_ROOM_EXHAUSTIVE").has_value(); }

CrashBench::CrashBench(const Operation& operation) : box(operation.start), operation_(operation) {
  operation.prepare(box);
  main_before_ = box.git({"for-each-ref", "--format=%(objectname)", "refs/heads/main"});
  mark();
}

void CrashBench::mark() const {
  replace_folder(box.root / "marked-repo", box.repo);
  replace_folder(box.root / "marked-codex", box.codex_home);
}

void CrashBench::rewind() const {
  replace_folder(box.repo, box.root / "marked-repo");
  replace_folder(box.codex_home, box.root / "marked-codex");
}

std::optional<std::string> CrashBench::kill_at(int step, Words words) const {
  words.insert(words.begin(), CONTROL_ROOM_FAULTY_BINARY);
  const auto finished = sys::run(
      box.command(std::move(words), {.environment = {{"CONTROL_ROOM_KILL_AT", std::to_string(step)}}}));
  INFO(finished.out << finished.err);
  if (finished.status == 128 + SIGKILL) return std::string(sys::trim(finished.err));
  REQUIRE(finished.status <= 1);
  return std::nullopt;
}

void CrashBench::record_request() const { REQUIRE(kill_at(1, operation_.command)); }

void CrashBench::settle() const {
  const auto settled = box.ok({"settle"});
  CAPTURE(settled);
  CHECK(settled.at("settled") == true);
}

void CrashBench::check_outcome() const {
  const auto& expected = operation_.outcome;
  check_states();
  check_landed(expected.landed);
  check_sound();
  check_checkouts();

  Texts on_main;
  for (const auto& [file, text] : expected.on_main) on_main[file] = box.on_main(file);
  Texts files;
  for (const auto& [file, text] : expected.files) files[file] = box.read(file);
  CHECK(Json(on_main) == Json(expected.on_main));
  CHECK(Json(files) == Json(expected.files));
  if (expected.also) expected.also(box);
}

void CrashBench::check_states() const {
  for (const auto& [id, state] : operation_.outcome.states) {
    if (box.state(id) != state)
      FAIL_CHECK(id << " is " << box.state(id) << ", not " << state << "\n" << box.run({"log"}).out);
  }
}

void CrashBench::check_landed(const Words& subjects) const {
  const auto range = main_before_.empty() ? "main" : main_before_ + "...main";
  auto gained = lines_of(box.git({"log", "--reverse", "--format=%s", "--ignore-missing", range, "--"}));
  std::erase(gained, "By the user");
  CHECK(gained == subjects);
  if (!main_before_.empty()) box.git({"merge-base", "--is-ancestor", main_before_, "main"});
}

void CrashBench::check_sound() const {
  Words locks;
  for (const auto& entry : fs::recursive_directory_iterator(box.repo)) {
    if (entry.path().extension() == ".lock" && entry.path().parent_path().filename() != "shared-scratch")
      locks.push_back(entry.path().lexically_relative(box.repo));
  }
  CAPTURE(locks);
  CHECK(locks.empty());
  CHECK(box.git({"fsck", "--strict", "--no-dangling"}).empty());
}

void CrashBench::check_checkouts() const {
  const auto& expected = operation_.outcome;
  Texts checkouts{{"", uncommitted_paths(box, "")}};
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(box.repo / ".control-room/worktrees", no_folder))
    checkouts[entry.path().lexically_relative(box.repo)] = uncommitted_paths(box, entry.path());
  CHECK(Json(checkouts) == Json(expected.checkouts));
  const auto registered = std::count_if(
      fs::directory_iterator(box.repo / ".git/worktrees", no_folder), {},
      [](const fs::directory_entry& entry) { return !has(entry.path().filename(), "detached"); });
  CHECK(static_cast<std::size_t>(registered) == expected.checkouts.size() - 1);

  auto branches = lines_of(box.git({"for-each-ref", "--format=%(refname:short)", "refs/heads"}));
  std::erase(branches, "main");
  CHECK(branches == expected.branches);
  CHECK(box.read(".git/HEAD") == "ref: refs/heads/" + expected.head + "\n");
}

}  // namespace control_room::test
