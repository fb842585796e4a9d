#include "control_room/domain/project_text.hpp"

#include "memory_tasks.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

using Edits = std::vector<std::pair<std::string, std::string>>;

std::string block(const std::string& body, const std::string& line_end = "\n") {
  return "<!-- control-room:start -->" + line_end + body + line_end + "<!-- control-room:end -->" + line_end;
}

}  // namespace

TEST_CASE("The routing block goes in once and keeps every other byte") {
  const std::string mark = "\xEF\xBB\xBF";
  const std::string mention = "See <!-- control-room:start --> below.\n";
  const Edits edits{
      {"", block("new")},
      {"Mine", block("new") + "\nMine"},
      {"Caf\xE9\n", block("new") + "\nCaf\xE9\n"},
      {"One\r\nTwo\r\n", block("new", "\r\n") + "\r\nOne\r\nTwo\r\n"},
      {mark + "Mine\n", mark + block("new") + "\nMine\n"},
      {mention, block("new") + "\n" + mention},
      {"Above\n" + block("old") + "Below", "Above\n" + block("new") + "Below"},
  };
  for (const auto& [before, after] : edits) {
    CHECK(with_routing_block(before, block("new")) == after);
    CHECK(with_routing_block(after, block("new")) == after);
  }
}

TEST_CASE("Markers that do not pair up and UTF-16 text are refused") {
  const std::string start = "<!-- control-room:start -->\n";
  const std::string end = "<!-- control-room:end -->\n";
  const std::string utf16("\xFF\xFEM\0", 4);
  for (const auto& text : {start, end, end + start, start + block("old"), block("a") + block("b"), utf16}) {
    CAPTURE(text);
    CHECK(refusal_of([&] { with_routing_block(text, block("new")); }) == "UNSAFE_FILE");
  }
  CHECK(refusal_of([&] { with_ignore_line(utf16); }) == "UNSAFE_FILE");
}

TEST_CASE("The ignore line is added unless that exact pattern is there") {
  const Edits edits{
      {"", ".control-room/\n"},
      {"build", "build\n.control-room/\n"},
      {"a\r\nb", "a\r\nb\r\n.control-room/\r\n"},
      {"/.control-room/\n", "/.control-room/\n.control-room/\n"},
      {"# .control-room/\n", "# .control-room/\n.control-room/\n"},
      {" .control-room/\n", " .control-room/\n.control-room/\n"},
      {".control-room/worktrees\n", ".control-room/worktrees\n.control-room/\n"},
      {"a\n.control-room/", "a\n.control-room/"},
      {"\xEF\xBB\xBF.control-room/\n", "\xEF\xBB\xBF.control-room/\n"},
  };
  for (const auto& [before, after] : edits) {
    CHECK(with_ignore_line(before) == after);
    CHECK(with_ignore_line(after) == after);
  }
}

}  // namespace control_room::test
