#include "control_room/sys/files.hpp"

#include "control_room/sys/error.hpp"
#include "control_room/sys/temporary_folder.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

struct Scratch {
  sys::TemporaryFolder folder{fs::temp_directory_path()};
  fs::path top = folder.path();

  [[nodiscard]] auto entry_count() const { return std::distance(fs::directory_iterator(top), {}); }
};

}  // namespace

TEST_CASE_METHOD(Scratch, "A missing file is nothing and an unreadable one is an error") {
  const std::string bytes("a\0\xFF", 3);
  sys::write_file(top / "file", bytes);
  CHECK(sys::find_file_text(top / "file") == bytes);
  CHECK_FALSE(sys::find_file_text(top / "missing"));
  CHECK_FALSE(sys::find_file_text(top / "file/below"));
  CHECK_THROWS_AS(sys::find_file_text(top), Error);
}

TEST_CASE_METHOD(Scratch, "Replacing a file keeps its permissions and never writes into the old one") {
  sys::write_file(top / "file", "old");
  fs::permissions(top / "file", fs::perms::owner_all);
  fs::create_hard_link(top / "file", top / "old");
  sys::replace_file(top / "file", "new");
  CHECK(sys::find_file_text(top / "file") == "new");
  CHECK(sys::find_file_text(top / "old") == "old");
  CHECK(fs::status(top / "file").permissions() == fs::perms::owner_all);
  CHECK(entry_count() == 2);
}

TEST_CASE_METHOD(Scratch, "A replacement that fails leaves no draft") {
  fs::create_directory(top / "folder");
  CHECK_THROWS_AS(sys::replace_file(top / "folder", "new"), Error);
  CHECK(entry_count() == 1);
}

TEST_CASE_METHOD(Scratch, "Linking never replaces its target") {
  sys::write_file(top / "first", "1");
  sys::write_file(top / "second", "2");
  CHECK(sys::link_or_copy(top / "first", top / "target"));
  CHECK_FALSE(sys::link_or_copy(top / "second", top / "target"));
  CHECK(sys::find_file_text(top / "target") == "1");
}

TEST_CASE_METHOD(Scratch, "Empty parents are removed short of the top") {
  sys::create_private_folders(top / "a/b/c");
  CHECK(fs::status(top / "a/b").permissions() == fs::perms::owner_all);
  sys::write_file(top / "a/file", "");
  sys::remove_empty_parents(top / "a/b/c/gone", top);
  CHECK_FALSE(fs::exists(top / "a/b"));
  REQUIRE(fs::remove(top / "a/file"));
  sys::remove_empty_parents(top / "a/file", top);
  CHECK(entry_count() == 0);
}

TEST_CASE_METHOD(Scratch, "A dangling link is present") {
  fs::create_symlink("nowhere", top / "link");
  CHECK(sys::is_present(top / "link"));
  CHECK_FALSE(sys::is_present(top / "nowhere"));
}

TEST_CASE("A path is within a folder by whole names") {
  CHECK(sys::is_within("/a/b", "/a/b"));
  CHECK(sys::is_within("/a/b/c", "/a/b"));
  CHECK_FALSE(sys::is_within("/a/bc", "/a/b"));
  CHECK_FALSE(sys::is_within("/a", "/a/b"));
}

}  // namespace control_room::test
