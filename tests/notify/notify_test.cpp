#include "support/workshop.hpp"

namespace control_room::test {
namespace {

// Fails for as long as there is a note of an outage.
constexpr const char* listener =
    R"sh(if [ -e "$NOTES/outage" ]; then note refused ''; echo No route. >&2; exit 6; fi
cat >>"$NOTES/heard")sh";

// As "T0001 review", once there are that many.
Words await_news(const Workshop& shop, std::size_t count) {
  std::string heard;
  await("notifications", [&] {
    heard = shop.note("heard");
    return heard.ends_with('\n') && parse_lines(heard).size() >= count;
  });
  Words news;
  for (const auto& notice : parse_lines(heard))
    news.push_back(text_at(notice.at("task"), "taskId") + " " + text_at(notice, "event"));
  return news;
}

void block_new_task(const Workshop& shop) {
  shop.ok({"block", shop.start_isolated(), "--reason", "Needs a key"});
}

}  // namespace

TEST_CASE("The notify command hears each kind of news in order with no runner") {
  const Workshop shop;
  shop.set_script("notify", listener);
  const auto id = shop.start_isolated();
  shop.write(shop.worktree(id) / "new.txt", "new\n");
  shop.ok({"ask", id, "--question", "Which one?"});
  await_news(shop, 1);
  shop.ok({"answered", id});
  shop.ok({"block", id, "--reason", "Needs a key"});
  shop.ok({"resume", id});
  shop.ok({"review", id, "--summary", "It works."});
  shop.ok({"approve", id, "-m", "Add a file"});
  CHECK(await_news(shop, 4) == Words{"T0001 asks", "T0001 blocked", "T0001 review", "T0001 landed"});

  const Json notices = parse_lines(shop.note("heard"));
  CHECK(column(notices, "text") ==
        Words{"Which one?", "Needs a key", "It works.", shop.git({"rev-parse", "main"})});
  CHECK(notices.at(0).at("projectRoot") == shop.repo.string());
}

TEST_CASE("The notify command hears of each task of a runner once") {
  const Workshop shop;
  shop.set_script("notify", listener);
  shop.enqueue("sound", "true");
  shop.enqueue("failing", "false");
  shop.enqueue("asking", "cr ask --question Which");
  shop.work({"--jobs", "3"});
  auto news = await_news(shop, 3);
  std::sort(news.begin(), news.end());
  CHECK(news == Words{"T0001 review", "T0002 blocked", "T0003 asks"});
}

TEST_CASE("A new notify command hears no history") {
  const Workshop shop;
  block_new_task(shop);
  shop.set_script("notify", listener);
  block_new_task(shop);
  await_news(shop, 1);
  shop.ok({"config", "unset", "notify"});
  CHECK(error_code(shop.refused({"notify"})) == "NO_NOTIFY");
  block_new_task(shop);
  shop.set_script("notify", listener);
  block_new_task(shop);
  CHECK(await_news(shop, 2) == Words{"T0002 blocked", "T0004 blocked"});
}

TEST_CASE("An outage delays notifications and nothing else") {
  const Workshop shop;
  shop.set_script("notify", listener);
  shop.write(shop.root / "notes/outage", "");
  const auto id = shop.start_isolated();
  shop.write(shop.worktree(id) / "new.txt", "new\n");
  shop.ok({"review", id});
  shop.ok({"approve", id, "-m", "Add a file"});
  block_new_task(shop);
  shop.await_note("refused");
  await("a failure to be told", [&] { return has(shop.run({"notify"}).err, "status 6. No route."); });
  CHECK(shop.note("heard") == "<missing>");

  fs::remove(shop.root / "notes/outage");
  SECTION("by hand") {
    await("a turn to send", [&] { return has(shop.run({"notify"}).out, "Nothing was waiting."); });
  }
  SECTION("by a runner") {
    const Background runner(shop, {"work"});
    await_news(shop, 3);
  }
  CHECK(await_news(shop, 3) == Words{"T0001 review", "T0001 landed", "T0002 blocked"});
  // By now there is nothing to approve.
  CHECK(parse_lines(shop.note("heard")).front().at("need").is_null());
}

TEST_CASE("Mending a notify command keeps what it had not heard") {
  const Workshop shop;
  shop.set_script("notify", "note refused ''; false");
  block_new_task(shop);
  shop.await_note("refused");
  shop.set_script("notify", listener);
  await("a turn to send", [&] { return has(shop.run({"notify"}).out, "Nothing was waiting."); });
  CHECK(await_news(shop, 1) == Words{"T0001 blocked"});
}

TEST_CASE("A slow notify command holds up no command and misses nothing") {
  const Workshop shop;
  shop.set_script("notify", std::string("hold notifier; ") + listener);
  block_new_task(shop);
  shop.await_note("notifier");
  block_new_task(shop);
  block_new_task(shop);
  CHECK(shop.ok({"notify"}).at("sent") == 0);
  shop.release("notifier");
  CHECK(await_news(shop, 3) == Words{"T0001 blocked", "T0002 blocked", "T0003 blocked"});
}

TEST_CASE("A notify command cannot approve what it hears of") {
  const Workshop shop;
  shop.set_script("notify", R"sh(note answer "$(cr approve T1 --json)")sh");
  const auto id = shop.enqueue("writer", "touch new");
  shop.work();
  shop.await_note("answer");
  CHECK(has(shop.note("answer"), "NOT_PERMITTED"));
  CHECK(shop.state(id) == "REVIEW");
}

}  // namespace control_room::test
