// A project with a changelog, for tests of the train.
#pragma once

#include "control_room/sys/text.hpp"
#include "support/workshop.hpp"

namespace control_room::test {

class Night : public Workshop {
 public:
  Night() { commit("CHANGELOG", "Changes\n"); }

  // Its agent writes NAME.txt, with the note "NAME" in it if there is one, and then runs `more`.
  std::string queue(const std::string& name, const Words& dependencies = {},
                    const std::string& more = "") const {
    auto id = plan(name, "cat \"$NOTES/" + name + "\" >" + name + ".txt 2>/dev/null\n" + more +
                             "\necho 'Made " + name + "'; echo 'Subject: Add " + name + "'");
    for (const auto& other : dependencies) ok({"depend", id, "--on", other});
    ok({"enqueue", id});
    return id;
  }

  // For `more`: adds a line to the changelog, and settles a conflict there by keeping both sides.
  static std::string logs(const std::string& name) {
    return "grep -v '^[<=>]' CHANGELOG >CHANGELOG.new; mv CHANGELOG.new CHANGELOG; grep -qx " + name +
           " CHANGELOG || echo " + name + " >>CHANGELOG";
  }

  // A check that notes each tree that it runs on, and then runs `body`.
  void set_check(const std::string& body = "true") const {
    set_script("check.test", "note checked \"$(git rev-parse 'HEAD^{tree}')\"\n" + body);
  }

  [[nodiscard]] std::size_t check_runs() const {
    const auto checked = note("checked");
    return static_cast<std::size_t>(std::count(checked.begin(), checked.end(), '\n'));
  }

  std::vector<Json> work_ahead(const std::string& jobs = "1") const {
    return work({"--ahead", "--jobs", jobs});
  }

  // Oldest first, past the fixture's own commits.
  [[nodiscard]] Words subjects() const {
    const auto log = git({"log", "--reverse", "--format=%s", first_commit_ + "..main"});
    const auto lines = sys::split(log, '\n');
    return {lines.begin() + 1, lines.end()};
  }

  [[nodiscard]] Words inbox_order() const {
    Words ids;
    const auto inbox = ok({"inbox"}).at("inbox");
    for (const auto& each : inbox) ids.push_back(each.at("task").at("taskId"));
    return ids;
  }

  [[nodiscard]] Json changed_files(const std::string& id) const { return ok({"diff", id}).at("files"); }

 private:
  std::string first_commit_ = git({"rev-parse", "main"});
};

}  // namespace control_room::test
