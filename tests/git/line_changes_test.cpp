#include "control_room/git/line_changes.hpp"

#include "support/in_process.hpp"

namespace control_room::test {

TEST_CASE_METHOD(OpenProject, "Changes that only touch are merged and those that overlap are not") {
  const git::Repository starts_libgit2(project.primary());
  const auto merge = [](const char* ancestor, const char* left, const char* right) {
    return git::merge_touching(ancestor, left, right).value_or("<conflict>");
  };
  CHECK(merge("a\nb\n", "a\nb\nc\n", "a\n") == "a\nc\n");
  CHECK(merge("a\r\nb\r\n", "x\r\na\r\nb\r\n", "b\r\n") == "x\r\nb\r\n");
  CHECK(merge("a\nb\nc", "a\nB\nc", "A\nb\nC") == "A\nB\nC");
  CHECK(merge("a\n", "a\nb\n", "a\nc\n") == "<conflict>");
  CHECK(merge("a\nb\n", "a\nB\n", "a\n") == "<conflict>");
  CHECK(merge("a\nb\nc\n", "a\nx\nb\nc\n", "c\n") == "<conflict>");
  CHECK(merge("a\n", "a\nb\n", "A") == "<conflict>");
  CHECK(!git::diff_lines("a\n", std::string("a\0b", 3)));
}

}  // namespace control_room::test
