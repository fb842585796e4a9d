// Time passes here by moving a schedule's stored next run, and clocks change by a made-up time zone.

#include "control_room/store/database.hpp"
#include "control_room/sys/clock.hpp"
#include "support/workshop.hpp"

namespace control_room::test {
namespace {

using namespace std::chrono_literals;
using std::chrono::floor;
using std::chrono::minutes;

class Scheduler : public Workshop {
 public:
  Scheduler() { set_agent("tidy", "touch \"$CONTROL_ROOM_TASK\""); }

  Json add_schedule(const std::string& every) const {
    return ok({"schedule", "add", "Nightly", "--every", every, "--agent", "tidy", "--goal", "Tidy up",
               "--done-when", "It is neat"},
              zone)
        .at("schedule");
  }

  [[nodiscard]] Json schedule() const { return ok({"schedule", "list"}).at("schedules").at(0); }
  [[nodiscard]] minutes until_next_run() const {
    return floor<minutes>(sys::parse_timestamp(schedule().at("nextRunAt")) - start);
  }
  [[nodiscard]] std::size_t task_count() const {
    return ok({"log", "--kind", "REGISTERED"}).at("events").size();
  }

  void move_next_run(minutes from_start) const {
    store::Database(database(), Access::Write)
        .execute("UPDATE document SET body = json_set(body, '$[0].nextRun', ?) WHERE kind = 'schedules'",
                 sys::to_stored(start + from_start));
  }

  // The clock showed `shown` at the start, or would have but for a change at 02:00 today, forward or back.
  enum class Change { None, Forward, Back };
  void set_zone(minutes shown, Change change = Change::None) {
    const auto today = floor<std::chrono::days>(start);
    const auto behind = floor<minutes>(start - today) - shown + (change == Change::Back ? 1h : 0h);
    const auto offset = [](minutes span) {
      return sys::format("{}{}:{:02}", span < 0min ? "-" : "", abs(span) / 1h, abs(span) % 1h / 1min);
    };
    const auto day =
        (today - std::chrono::sys_days(std::chrono::year_month_day(today).year() / 1 / 1)).count();
    const auto far_day = (day + 180) % 365;
    auto rule = "WINTER" + offset(behind);
    if (change == Change::Forward) rule += sys::format("SUMMER,{},{}", day, far_day);
    if (change == Change::Back) rule += sys::format("SUMMER,{},{}", far_day, day);
    zone.environment["TZ"] = rule;
  }

  void work_here() const { work({}, zone); }

  sys::Time start = floor<minutes>(sys::now());
  From zone;
};

}  // namespace

TEST_CASE("A schedule does nothing until it is due and then adds a task for its agent") {
  const Scheduler shop;
  CHECK(shop.add_schedule("hourly:3").at("scheduleId") == "S1");
  CHECK(floor<std::chrono::hours>(shop.until_next_run()) == 3h);
  shop.work();
  CHECK(shop.task_count() == 0);

  shop.move_next_run(-1min);
  shop.ok({"settle"});
  CHECK(shop.task_count() == 0);
  CHECK(column(shop.work(), "event") == Words{"scheduled", "started", "review"});
  CHECK(shop.task("T1").at("semanticName") == "Nightly");
  CHECK(has(shop.prompt("T0001", 1), "Tidy up"));
  CHECK(has(shop.prompt("T0001", 1), "It is neat"));
  CHECK(shop.schedule().at("lastTaskId") == "T0001");
  CHECK(sys::parse_timestamp(shop.schedule().at("lastRunAt")) >= shop.start);
  CHECK(shop.until_next_run() == 179min);
  CHECK(shop.on_main("T0001") == "<missing>");
}

TEST_CASE("After downtime a schedule fires once and keeps its rhythm") {
  const auto [every, next] =
      GENERATE(table<std::string, minutes>({{"hourly", 50min}, {"daily@11:50", 24h - 10min}}));
  Scheduler shop;
  shop.set_zone(12h);
  shop.add_schedule(every);
  shop.move_next_run(-72h - 10min);
  shop.work_here();
  shop.ok({"approve", "T1"});
  shop.work_here();
  CHECK(shop.task_count() == 1);
  CHECK(shop.until_next_run() == next);
}

TEST_CASE("A schedule skips its turn while its last task is open") {
  const Scheduler shop;
  shop.add_schedule("hourly");
  CHECK(shop.ok({"schedule", "run", "S1"}).at("schedule").at("lastTaskId") == "T0001");
  CHECK(shop.state("T1") == "QUEUED");
  CHECK(error_code(shop.refused({"schedule", "run", "S1"})) == "STILL_OPEN");
  shop.move_next_run(-1min);
  shop.work();
  shop.ok({"approve", "T1"});
  shop.work();
  CHECK(shop.task_count() == 1);

  shop.move_next_run(-1min);
  shop.work();
  CHECK(shop.state("T2") == "REVIEW");
}

TEST_CASE("Running runners fire a schedule once between them") {
  const Scheduler shop;
  shop.add_schedule("hourly");
  Background one(shop, {"work"});
  Background other(shop, {"work"});
  one.await_output("Running agent tasks");
  other.await_output("Running agent tasks");
  shop.move_next_run(-1min);
  await("the schedule", [&] { return shop.task_count() > 0; });
  shop.await_state("T1", "REVIEW");
  CHECK(shop.task_count() == 1);
  CHECK(shop.turns("T0001") == 1);
}

TEST_CASE("A paused schedule does not fire or make up for it and a removed one is gone") {
  const Scheduler shop;
  shop.add_schedule("hourly");
  CHECK(shop.ok({"schedule", "pause", "s1"}).at("schedule").at("nextRunAt").is_null());
  shop.move_next_run(-5h);
  shop.work();
  CHECK(has(shop.run({"schedule"}).out, "paused"));
  shop.ok({"schedule", "resume", "1"});
  shop.work();
  CHECK(shop.task_count() == 0);
  CHECK(floor<std::chrono::hours>(shop.until_next_run()) == 1h);

  shop.ok({"schedule", "run", "S1"});
  CHECK(shop.ok({"schedule", "remove", "S1"}).at("schedules").empty());
  CHECK(shop.state("T1") == "QUEUED");
  CHECK(shop.add_schedule("hourly").at("scheduleId") == "S2");
  for (const char* action : {"pause", "resume", "remove", "run"})
    CHECK(error_code(shop.refused({"schedule", action, "S1"})) == "UNKNOWN_SCHEDULE");
}

TEST_CASE("A daily schedule keeps local time") {
  const auto [every, next, shown] = GENERATE(table<std::string, minutes, std::string>(
      {{"daily@13:30", 90min, " 13:30"}, {"daily@9:00", 21h, " 09:00"}}));
  Scheduler shop;
  shop.set_zone(12h);
  shop.add_schedule(every);
  CHECK(shop.until_next_run() == next);
  CHECK(has(shop.run({"schedule", "list"}, shop.zone).out, shown));
}

TEST_CASE("A time that comes twice as the clocks go back fires once") {
  Scheduler shop;
  shop.set_zone(1h + 30min, Scheduler::Change::Back);
  shop.add_schedule("daily@01:20");
  shop.move_next_run(-10min);
  shop.work_here();
  CHECK(shop.task_count() == 1);
  CHECK(shop.until_next_run() == 25h - 10min);
}

TEST_CASE("A time that the clocks skip still fires once that night") {
  Scheduler shop;
  shop.set_zone(1h, Scheduler::Change::Forward);
  shop.add_schedule("daily@02:30");
  CHECK(shop.until_next_run() > 0min);
  CHECK(shop.until_next_run() <= 90min);

  shop.set_zone(2h + 40min, Scheduler::Change::Forward);
  shop.move_next_run(-10min);
  shop.work_here();
  CHECK(shop.task_count() == 1);
  CHECK(shop.until_next_run() == 23h - 10min);
}

TEST_CASE("A schedule made while the clock was far ahead comes back to the present") {
  const std::string every = GENERATE("hourly", "daily@03:00");
  const Scheduler shop;
  shop.add_schedule(every);
  shop.move_next_run(365 * 24h);
  shop.work();
  CHECK(shop.until_next_run() < 26h);
}

TEST_CASE("A schedule that is badly given is refused and stores nothing") {
  const Scheduler shop;
  for (Words words :
       std::vector<Words>{{"add", "A", "--every", "weekly", "--goal", "G"},
                          {"add", "A", "--every", "hourly"},
                          {"add", "A", "--goal", "G"},
                          {"add", "--every", "hourly", "--goal", "G"},
                          {"add", " ", "--every", "hourly", "--goal", "G"},
                          {"add", "A", "--every", "hourly", "--goal", "G", "--agent", "unknown"},
                          {"add", "A", "--every", "hourly", "--goal", "G", "--agent", ""},
                          {"list", "S1"},
                          {"pause"},
                          {"pause", "S1", "--every", "hourly"},
                          {"fire", "S1"}}) {
    words.insert(words.begin(), "schedule");
    CAPTURE(words);
    const auto finished = shop.run(words);
    CHECK(finished.status != 0);
    CHECK(finished.err.starts_with("error: "));
  }
  CHECK(shop.ok({"schedule", "list"}).at("schedules").empty());
}

}  // namespace control_room::test
