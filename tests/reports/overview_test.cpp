// The inbox, the figures, the list of projects and the queue as it changes.
#include "control_room/store/database.hpp"
#include "control_room/sys/clock.hpp"
#include "support/workshop.hpp"

namespace control_room::test {
namespace {

using namespace std::chrono_literals;

Words ids_of(const Json& tasks) { return column(tasks, "taskId"); }

}  // namespace

TEST_CASE("The inbox holds what needs the user and nothing else") {
  const Workshop shop;
  CHECK(shop.run({"inbox"}).out == "Nothing needs you.\n");
  const auto reviewed = shop.start_isolated("Reviewed");
  const auto asking = shop.start_isolated("Asking");
  const auto blocked = shop.start_isolated("Blocked");
  shop.start_isolated("Running");
  shop.add("Planned");
  shop.ok({"review", reviewed, "--summary", "It works."});
  shop.ok({"ask", asking, "--question", "Which one?"});
  shop.ok({"block", blocked, "--reason", "Needs a key"});

  const auto inbox = shop.ok({"inbox"}).at("inbox");
  CHECK(column(inbox, "need") == Words{"review", "answer", "unblock"});
  CHECK(column(inbox, "text") == Words{"It works.", "Which one?", "Needs a key"});
  const auto shown = shop.run({"inbox"}).out;
  for (const char* advice : {"approve T0001", "rework T0002", "resume T0003"}) CHECK(has(shown, advice));

  shop.ok({"cancel", reviewed});
  shop.ok({"answered", asking});
  shop.ok({"resume", blocked});
  CHECK(shop.ok({"inbox"}).at("inbox").empty());
}

TEST_CASE("The inbox says why an approval came back") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", "touch new");
  shop.work();
  CHECK(shop.need(id).at("problem").is_null());
  shop.set("check.test", "echo The verdict.; false");
  shop.refused({"approve", id});
  shop.work();  // its agent cannot help, since the base fails too
  await("the approval to return", [&] { return shop.state(id) == "REVIEW"; });
  CHECK(has(text_at(shop.need(id), "problem"), "The verdict."));
}

TEST_CASE("Telemetry counts landings and shares their time among days and phases") {
  const Workshop shop;
  CHECK(shop.ok({"telemetry"}).at("days").size() == 14);
  CHECK(shop.ok({"telemetry"}).at("medianSeconds").at("running").is_null());
  const auto id = shop.enqueue("writer", "touch new");
  shop.work();
  shop.ok({"approve", id});
  shop.ok({"cancel", shop.add()});

  // Its history is moved to around a midnight some days ago, and given round lengths.
  const auto midnight = std::chrono::floor<std::chrono::days>(sys::now()) - 48h;
  store::Database database(shop.database(), Access::Write);
  const std::map<std::string, std::chrono::minutes> began{{"PLANNING", -600min}, {"QUEUED", -90min},
                                                          {"RUNNING", -30min},   {"REVIEW", 10min},
                                                          {"APPROVED", 14min},   {"DONE", 15min}};
  for (const auto& [stage, offset] : began)
    database.execute("UPDATE stint SET began = ? WHERE task = 1 AND stage = ?",
                     sys::to_stored(midnight + offset), stage);

  const auto figures = [&](const char* zone, const char* days) {
    return shop.ok({"telemetry", "--days", days}, {.environment = {{"TZ", zone}}});
  };
  const auto busy_days = [](const Json& reply) {
    auto days = Json::array();
    for (const auto& day : reply.at("days")) {
      if (day.at("runningSeconds") == 0) continue;
      days.push_back(
          {day.at("waitingSeconds"), day.at("runningSeconds"), day.at("reviewSeconds"), day.at("landed")});
    }
    return days;
  };
  const auto week = figures("UTC0", "7");
  CHECK(week.at("landed") == 1);
  CHECK(week.at("medianSeconds") == Json{{"waiting", 3600}, {"running", 2400}, {"review", 300}});
  CHECK(busy_days(week) == Json{{3600, 1800, 0, 0}, {0, 600, 300, 1}});
  CHECK(busy_days(figures("EAST-5", "7")) == Json::array({{3600, 2400, 300, 1}}));
  CHECK(figures("UTC0", "1").at("landed") == 0);
  for (const char* days : {"--days=0", "--days=367", "--days=x"})
    CHECK(shop.run({"telemetry", days}).status != 0);
}

TEST_CASE("Projects are listed from anywhere and a broken or deleted one hides no other") {
  const Workshop shop;
  shop.add();
  for (const std::string name : {"second", "deleted"}) {
    shop.git({"clone", "--quiet", ".", "../" + name});
    shop.ok({"init"}, {.folder = shop.root / name});
  }
  fs::remove_all(shop.root / "deleted");
  shop.write(shop.database().parent_path().parent_path() / "0123456789abcdef01234567/state.sqlite",
             "Not SQLite");

  const auto projects = shop.ok({"projects"}, {.folder = shop.root / "second"}).at("projects");
  REQUIRE(column(projects, "name") == Words{"repo", "second"});
  CHECK(projects.at(0).at("stateCounts").at("PLANNING") == 1);
  CHECK(projects.at(0).at("current") == false);
  CHECK(projects.at(1).at("current") == true);
  CHECK(has(shop.run({"projects"}, {.folder = shop.home}).out, shop.repo.string()));
}

TEST_CASE("Listing projects where there are none creates nothing") {
  const Workshop shop(Start::Repository);
  CHECK(shop.ok({"projects"}).at("projects").empty());
  CHECK(fs::is_empty(shop.codex_home));
}

TEST_CASE("The queue can leave out all but the tasks that finished last") {
  const Workshop shop;
  for (int count = 0; count < 4; ++count) shop.add();
  for (const char* id : {"T3", "T1", "T2"}) shop.ok({"cancel", id});
  const auto others = [&](const char* count) {
    return ids_of(shop.ok({"queue", "--all", "--finished", count}).at("others"));
  };
  CHECK(others("0") == Words{"T0004"});
  CHECK(others("2") == Words{"T0004", "T0001", "T0002"});
  shop.ok({"reopen", "T3"});
  shop.ok({"cancel", "T3"});
  CHECK(others("1") == Words{"T0004", "T0003"});
  CHECK(others("9").size() == 4);
  CHECK(shop.run({"queue", "--all", "--finished=-1"}).status != 0);
}

TEST_CASE("A watched queue is shown again when it changes and only then") {
  const Workshop shop;
  const auto id = shop.plan("writer", "true");
  Background watcher(shop, {"queue", "--watch", "--json"});
  watcher.await_output("\n");
  shop.ok({"remember", "--kind", "requirement", "No change to the queue"});
  shop.ok({"enqueue", id});
  watcher.await_output("QUEUED");
  shop.ok({"block", id, "--reason", "Not now"});
  watcher.await_output("Not now");
  const auto shown = parse_lines(watcher.output);
  REQUIRE(shown.size() == 3);
  CHECK(shown.front().at("queue").empty());
  CHECK(shown.back() == shop.ok({"queue"}));
}

}  // namespace control_room::test
