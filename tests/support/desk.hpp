// A project in which a test can hold an approval in a check or a hook, and act as its user meanwhile.
#pragma once

#include "support/checks_bench.hpp"
#include "support/replies.hpp"
#include "support/victim.hpp"

namespace control_room::test {

using namespace checks;

inline const std::string original = "1\n2\n3\n4\n5\n";

inline std::string message_of(const Json& reply) { return reply.at("error").at("message"); }
inline Json list(const Words& items) { return items; }

// The command in the first pair of backticks that starts with `start`.
inline std::string advised_command(const std::string& text, const std::string& start) {
  const auto at = text.find("`" + start);
  REQUIRE(at != std::string::npos);
  return text.substr(at + 1, text.find('`', at + 1) - at - 1);
}

struct Desk : Bench {
  Json review(const std::string& id, Words options = {}) const {
    options.insert(options.begin(), {"review", id});
    return ok(options).at("result").at("reviewPacket");
  }
  Json approve(const std::string& id, const Words& options = {}) const {
    return ok(with(id, options)).at("completions").at(0);
  }
  Json returned(const std::string& id, const Words& options = {}) const {
    const auto before = tip();
    auto reply = refused(with(id, options));
    CHECK(tip() == before);
    return reply;
  }
  // An agent's task, in review.
  [[nodiscard]] std::string agent_work(const std::string& script, Words options = {}) const {
    ok({"config", "set", "agent.sh", script + "; echo 'Subject: Do the work'"});
    options.insert(options.begin(), {"add", "Work", "--agent", "sh", "--goal", "Work"});
    std::string id = ok(options).at("task").at("taskId");
    ok({"enqueue", id});
    REQUIRE(run({"work", "--until-idle"}).status == 0);
    REQUIRE(state(id) == "REVIEW");
    return id;
  }
  // Commits on main, whoever has the primary checkout.
  void on_base(const std::string& script) const {
    const auto change = script + "; git add -A; git -c core.hooksPath=/dev/null commit -qm 'By the user'";
    shell(git({"branch", "--show-current"}) == "main"
              ? change
              : "git worktree add -q ../side main; (cd ../side; " + change +
                    "); git worktree remove --force ../side");
  }
  void pause_in(const std::string& place) const {
    place == "check" ? set_check(pause_here) : write_hook(place, pause_here);
  }
  // Whether any object, reachable or not, holds that text.
  [[nodiscard]] bool git_holds(const std::string& text) const {
    return has(git({"cat-file", "--batch-all-objects", "--batch"}), text);
  }
  void follow(const std::string& advice, const fs::path& folder = {}) const {
    shell("PATH='" + fs::path(CONTROL_ROOM_BINARY).parent_path().string() + "':$PATH; " + advice, folder);
  }

 private:
  static Words with(const std::string& id, const Words& options) {
    auto words = approval(id);
    words.insert(words.end(), options.begin(), options.end());
    return words;
  }
};

// A command that has reached `pause_here`.
class Held : public Victim {
 public:
  Held(const Sandbox& box, const Words& words) : Victim(armed(box), words), box_(box) {
    const bool entered = sys::wait_until([&] { return fs::exists(box.home / "entered"); }, patience);
    INFO(output());
    REQUIRE(entered);
  }

  void let_go() const { fs::remove(box_.home / "hold"); }
  [[nodiscard]] int finish() const {
    let_go();
    return wait();
  }

 private:
  static const Sandbox& armed(const Sandbox& box) {
    fs::remove(box.home / "entered");
    box.write(box.home / "hold", "");
    return box;
  }

  const Sandbox& box_;
};

}  // namespace control_room::test
