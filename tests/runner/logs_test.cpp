#include "support/workshop.hpp"

namespace control_room::test {
namespace {

std::vector<std::int64_t> sequences(const Json& page) {
  std::vector<std::int64_t> numbers;
  for (const auto& event : page.at("events")) numbers.push_back(event.at("sequence"));
  return numbers;
}

}  // namespace

TEST_CASE("A flood of output is kept only by its end and outside the database") {
  const Workshop shop;
  const auto id = shop.enqueue("loud", "seq 500000 | sed s/^/agent-/ >&2");
  shop.work();
  CHECK(has(text_at(shop.ok({"log", id, "--output"}).at("logs").at(0), "text"),
            "agent-499999\nagent-500000\n"));

  shop.set("check.loud", "seq 500000 | sed s/^/check-/");
  shop.ok({"rework", id, "--summary", "Again"});
  shop.work();
  const auto logs = shop.ok({"log", id, "--output"}).at("logs");
  REQUIRE(column(logs, "name") == Words{"agent", "check loud"});
  CHECK(text_at(logs.at(1), "text").ends_with("check-500000\n"));

  std::uintmax_t bytes = 0;
  for (const auto& file : fs::directory_iterator(shop.database().parent_path() / "logs"))
    bytes += file.file_size();
  CHECK(bytes < 1'000'000);
  const auto stored = shop.read(shop.database()) + shop.read(shop.database().string() + "-wal");
  const bool holds_output = has(stored, "agent-500000") || has(stored, "check-500000");
  CHECK_FALSE(holds_output);
}

TEST_CASE("What an agent printed cannot drive the terminal or break the JSON") {
  const Workshop shop;
  const auto id = shop.enqueue("wild", R"(printf '\033]0;title\007 \033[2J \377 the end\n')");
  CHECK(has(shop.run({"log", id, "--output"}).out, "No agent or check has run"));
  for (const Words& words :
       {Words{"work", "--until-idle"}, {"log", id, "--output"}, {"log", id}, {"inbox"}}) {
    const auto shown = shop.run(words);
    CHECK(shown.status == 0);
    CHECK((shown.out + shown.err).find_first_of("\x1b\x07\xff") == std::string::npos);
  }
  CHECK(has(text_at(shop.ok({"log", id, "--output"}).at("logs").at(0), "text"), "the end"));
}

TEST_CASE("Following a task shows its agent live and ends when the task lands") {
  const Workshop shop;
  const auto id = shop.enqueue("talker", "touch new; echo Early words >&2; hold agent; echo Late words >&2");
  shop.enqueue("other", "echo Other words");
  Background follower(shop, {"log", id, "--follow", "--json"});
  follower.await_output("ENQUEUE_REQUESTED");
  Background runner(shop, {"work", "--until-idle"});
  follower.await_output("Early words");
  shop.release("agent");
  CHECK(runner.await_exit() == 0);
  shop.ok({"approve", id});
  CHECK(follower.await_exit() == 0);

  std::string output;
  auto events = Json::array();
  for (const auto& line : parse_lines(follower.output)) {
    output += text_at(line, "output");
    for (const auto& event : line.value("events", Json::array())) events.push_back(event);
  }
  CHECK(output == text_at(shop.ok({"log", id, "--output"}).at("logs").at(0), "text"));
  CHECK(has(output, "Early words\nLate words\n"));
  CHECK(column(events, "kind") == Words{"REGISTERED", "ENQUEUE_REQUESTED", "STARTED", "REVIEW_REQUESTED",
                                        "APPROVAL_REQUESTED", "LANDED", "WORKSPACE_RELEASED"});
}

TEST_CASE("Following the whole project shows the new entries of one kind") {
  const Workshop shop;
  shop.ok({"cancel", shop.add()});
  Background follower(shop, {"log", "--follow", "--kind", "CANCEL_REQUESTED", "--json"});
  follower.await_output("T0001");
  shop.ok({"cancel", shop.add()});
  follower.await_output("T0002");
  CHECK_FALSE(has(follower.output, "REGISTERED"));
}

TEST_CASE("The log is filtered by task and kind and paged in both directions") {
  const Workshop shop;
  for (int count = 0; count < 5; ++count) shop.add();
  shop.ok({"cancel", "T2"});
  using Numbers = std::vector<std::int64_t>;
  const auto check_page = [&](Words options, const Numbers& expected, bool more) {
    options.insert(options.begin(), "log");
    const auto page = shop.ok(options);
    CHECK(sequences(page) == expected);
    CHECK(page.at("more") == more);
  };
  check_page({}, {1, 2, 3, 4, 5, 6}, false);
  check_page({"--limit", "2"}, {5, 6}, true);
  check_page({"--limit", "2", "--before", "5"}, {3, 4}, true);
  check_page({"--limit", "2", "--before", "3"}, {1, 2}, false);
  check_page({"--limit", "2", "--after", "0"}, {1, 2}, true);
  check_page({"--limit", "2", "--after", "4"}, {5, 6}, false);
  check_page({"--after", "6"}, {}, false);
  check_page({"--after", "2", "--before", "5"}, {3, 4}, false);
  check_page({"T2"}, {2, 6}, false);
  check_page({"T2", "--kind", "registered"}, {2}, false);
  check_page({"--kind", "REGISTERED", "--limit", "1"}, {5}, true);

  for (const char* option :
       {"--limit=0", "--limit=x", "--after=-1", "--before=99999999999999999999", "T9", "--output"})
    CHECK(shop.run({"log", option}).status != 0);
}

}  // namespace control_room::test
