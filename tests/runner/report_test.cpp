// What an agent is told, and what is made of its answer.
#include "control_room/sys/text.hpp"
#include "support/workshop.hpp"

namespace control_room::test {
namespace {

// The inbox's entry for a task whose agent printed exactly that.
Json review_of(const std::string& printed) {
  const Workshop shop;
  shop.write(shop.root / "notes/printed", printed);
  const auto id = shop.enqueue("parser", R"(echo new >new.txt; cat "$NOTES/printed")");
  shop.work();
  auto need = shop.need(id);
  REQUIRE(text_at(need, "need") == "review");
  shop.ok({"approve", id});
  CHECK(shop.git({"log", "-1", "--format=%s"}) == text_at(need, "commitMessage"));
  return need;
}

}  // namespace

TEST_CASE("An agent gets the context on its input") {
  const Workshop shop;
  shop.ok({"remember", "--kind", "requirement", "No new dependencies"});
  const auto id = shop.enqueue("parser", R"(cr context >"$NOTES/context")",
                               {"--done-when", "It reads $(this) and `that`", "--allow", "src/**"});
  shop.work();
  const auto prompt = shop.prompt(id, 1);
  INFO(prompt);
  CHECK(has(prompt, shop.note("context")));
  for (const char* part : {"Reach parser", "No new dependencies", "$(this) and `that`", "src/**", "Subject:"})
    CHECK(has(prompt, part));
}

TEST_CASE("The report goes to review and its last line is the commit subject") {
  const auto need = review_of("Wrote it.\n\nTested it.\nSubject: Add a parser\n");
  CHECK(need.at("text") == "Wrote it.\n\nTested it.");
  CHECK(need.at("commitMessage") == "Add a parser");
}

TEST_CASE("A subject is found however it is dressed") {
  const auto [printed, subject] = GENERATE(table<std::string, std::string>({
      {"Done.\r\nSubject: Add a parser\r\n\r\n", "Add a parser"},
      {"Done.\n**Subject:** Add a parser", "Add a parser"},
      {"Done.\n  subject: `Add a parser`\n", "Add a parser"},
      {"Done.\nSubject: Add `parse`\n", "Add `parse`"},
      {"\x1b[32mDone.\x1b[0m\n\x1b[1mSubject: Add a parser\x1b[0m\n", "Add a parser"},
  }));
  const auto need = review_of(printed);
  CHECK(need.at("text") == "Done.");
  CHECK(need.at("commitMessage") == subject);
}

TEST_CASE("The goal stands in for a subject that is missing or useless") {
  const std::string printed = GENERATE("", "Subject:\n", "Subject: Parser\n");
  const auto need = review_of(printed);
  CHECK(need.at("text").is_null());
  CHECK(need.at("commitMessage") == "Reach parser");
}

TEST_CASE("A subject that is too long is cut between characters") {
  std::string subject = "Add ";
  for (int count = 0; count < 100; ++count) subject += "é";
  const auto kept = text_at(review_of("Subject: " + subject + "\n"), "commitMessage");
  CHECK(kept.starts_with("Add éé"));
  CHECK(!kept.ends_with("..."));
  CHECK(sys::decode_utf8(kept).value_or(std::u32string(100, 'x')).size() <= 72);
}

TEST_CASE("A subject that is too long goes back to the agent and its report stays") {
  const Workshop shop;
  shop.set("work.retries", "0");
  const auto id = shop.enqueue("parser", "test $TURN = 1 && echo \"Wrote it.\nSubject: Add a parser" +
                                             std::string(70, '!') + "\" || echo 'Subject: Add a parser'");
  shop.work();
  CHECK(has(shop.prompt(id, 2), "subject was too long"));
  CHECK(has(shop.prompt(id, 1), "stash is shared"));
  CHECK(shop.need(id).at("commitMessage") == "Add a parser");
  CHECK(shop.need(id).at("text") == "Wrote it.");
}

TEST_CASE("A huge or garbled answer keeps its end") {
  const char filler = GENERATE('x', '\xff', '\0');
  const auto need = review_of(std::string(1'000'000, filler) + "\nAll tests pass.\nSubject: Add a parser\n");
  const auto report = text_at(need, "text");
  CHECK(sys::tail(report, 15) == "All tests pass.");
  CHECK(report.size() <= 2000);
  CHECK(report.starts_with("[The start of this report was cut.]"));
  CHECK(need.at("commitMessage") == "Add a parser");
}

TEST_CASE("What an agent says on stderr is logged but is not its report") {
  const Workshop shop;
  const auto id = shop.enqueue("parser", "echo Done.; echo 'Subject: Thinking aloud' >&2");
  shop.work();
  CHECK(shop.need(id).at("text") == "Done.");
  CHECK(shop.need(id).at("commitMessage") == "Reach parser");
  CHECK(has(shop.run({"log", id, "--output"}).out, "Thinking aloud"));
}

}  // namespace control_room::test
