// A project with checks, and a way to stop a command in the middle of one.
#pragma once

#include <csignal>
#include <future>
#include <utility>

#include "control_room/sys/clock.hpp"
#include "support/sandbox.hpp"

namespace control_room::test::checks {

inline constexpr std::chrono::seconds patience(30);
inline constexpr const char* count_run = R"(echo run >> "$HOME/runs"; )";
// Waits only while a Paused wants it to, so a check that is orphaned ends with the sandbox.
inline constexpr const char* pause_here =
    R"(touch "$HOME/entered"; while [ -e "$HOME/hold" ]; do sleep 0.02; done; )";

inline Words approval(const std::string& id) { return {"approve", id, "-m", "Land " + id}; }

struct Bench : Sandbox {
  void set_check(const std::string& command, const std::string& name = "test") const {
    ok({"config", "set", "check." + name, command});
  }
  [[nodiscard]] fs::path workspace(const std::string& id) const { return text_at(task(id), "workspacePath"); }
  // Starts a task whose work is to write one file.
  [[nodiscard]] std::string work(bool isolated, const std::string& file, const std::string& text) const {
    auto id = isolated ? start_isolated() : start_shared();
    write((isolated ? worktree(id) : repo) / file, text);
    return id;
  }
  [[nodiscard]] std::string tip() const { return git({"rev-parse", "main"}); }
  [[nodiscard]] std::string runs() const {
    return shell(R"(cat "$HOME/runs" 2>/dev/null | grep -c run || :)");
  }
  [[nodiscard]] Json landing(const std::string& id) const { return ok({"status", id}).at("landings").back(); }
  // Every path that any commit on main has touched since `start`.
  [[nodiscard]] std::string touched_since(const std::string& start) const {
    return shell("git log --format= --name-only " + start + "..main | grep . | sort -u");
  }
};

// A command that has reached `pause_here` in a check.
class Paused {
 public:
  Paused(const Sandbox& box, const Words& words) : box_(box) {
    box.write(box.home / "hold", "");
    Words line{"sh", "-c", R"(echo $$ > "$HOME/pid"; exec "$@" --json)", "sh", CONTROL_ROOM_BINARY};
    line.insert(line.end(), words.begin(), words.end());
    running_ = std::async(std::launch::async, sys::run, box.command(std::move(line)));
    const bool entered = sys::wait_until([&] { return fs::exists(box.home / "entered"); }, patience);
    if (!entered) let_go();
    REQUIRE(entered);
  }
  Paused(const Paused&) = delete;
  Paused& operator=(const Paused&) = delete;
  ~Paused() { let_go(); }

  sys::Finished finish() {
    let_go();
    return running_.get();
  }
  void interrupt(int signal) {
    REQUIRE(kill(std::stoi(box_.read(box_.home / "pid")), signal) == 0);
    REQUIRE(running_.get().status == 128 + signal);
  }
  void let_go() const {
    std::error_code ignored;
    fs::remove(box_.home / "hold", ignored);
  }

 private:
  const Sandbox& box_;
  std::future<sys::Finished> running_;
};

}  // namespace control_room::test::checks
