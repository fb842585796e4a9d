// `init` edits two of the user's files, whatever shape they are in.
#include "control_room/sys/text.hpp"
#include "support/queue_steps.hpp"

namespace control_room::test {
namespace {

using namespace steps;

constexpr const char* block_start = "<!-- control-room:start -->";
constexpr const char* block_end = "<!-- control-room:end -->";
constexpr const char* byte_order_mark = "\xEF\xBB\xBF";

bool has_bare_line_feed(const std::string& text) {
  for (auto at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    if (at == 0 || text[at - 1] != '\r') return true;
  }
  return false;
}

void check_second_init_changes_nothing(const Sandbox& box) {
  const std::string fingerprint = "cksum .gitignore *.md; ls -i .gitignore *.md";
  const auto before = box.shell(fingerprint);
  const auto again = box.ok({"init"});
  for (const char* file : {"routing", "worktreeIgnore"}) {
    CHECK(again.at(file).at("installed") == true);
    CHECK(again.at(file).at("updated") == false);
  }
  CHECK(box.shell(fingerprint) == before);
}

void check_partial_failure(const Sandbox& box, const char* failing, const std::string& file) {
  const auto reply = box.ok({"init"});
  CHECK(reply.at(failing).at("installed") == false);
  CHECK(has(text_at(reply.at(failing), "error"), file));
  CHECK(reply.at(file == ".gitignore" ? "routing" : "worktreeIgnore").at("installed") == true);
  CHECK(has(complaint(box.refused({"install-routing"})), file));
  CHECK(has(complaint(box.refused({"doctor"})), file));
  CHECK(box.add() == "T0001");
}

}  // namespace

TEST_CASE("Init keeps the bytes and line ends of the files that it edits") {
  const std::string mark = GENERATE(as<std::string>{}, "", byte_order_mark);
  const std::string text = GENERATE(as<std::string>{}, "", "one\nlast\n", "one\r\nlast\r\n", "one\r\nlast",
                                    "last", "caf\xE9 \xFF\nlast\n", "one  \n\n\nlast\n\n\n");
  CAPTURE(sys::printable(mark + text));
  const Sandbox box(Start::Repository);
  for (const char* file : {"AGENTS.md", ".gitignore"}) box.write(file, mark + text);
  box.ok({"init"});

  for (const char* file : {"AGENTS.md", ".gitignore"}) {
    const auto edited = box.read(file);
    CAPTURE(file);
    CHECK(edited.starts_with(mark));
    CHECK_FALSE(has(edited.substr(mark.size()), byte_order_mark));
    CHECK(has(edited, text));
    CHECK(has(edited, "\r") == has(text, "\r"));
    CHECK(has_bare_line_feed(edited) != has(text, "\r"));
  }
  CHECK(has(box.read("AGENTS.md"), block_start));
  box.git({"check-ignore", ".control-room/worktrees/T0001"});
  if (!text.empty()) box.git({"check-ignore", "last"});
  check_second_init_changes_nothing(box);
}

TEST_CASE("Init replaces an old block where it stands and keeps the mode of the file") {
  const Sandbox box(Start::Repository);
  const auto before = std::string("Prose may mention ") + block_start + " freely.\r\n";
  box.write("AGENTS.md", before + block_start + "\r\nstale words\r\n" + block_end + "\r\nAfter");
  const auto mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(box.repo / "AGENTS.md", mode);
  box.ok({"init"});

  const auto edited = box.read("AGENTS.md");
  CHECK(edited.starts_with(before + block_start));
  CHECK(edited.ends_with(std::string(block_end) + "\r\nAfter"));
  CHECK_FALSE(has(edited, "stale words"));
  CHECK_FALSE(has_bare_line_feed(edited));
  CHECK(fs::status(box.repo / "AGENTS.md").permissions() == mode);
  check_second_init_changes_nothing(box);
}

TEST_CASE("Init leaves alone an instruction file that it cannot edit safely") {
  const auto text =
      GENERATE(std::string(block_start) + "\nmine\n", std::string(block_end) + "\nmine\n" + block_start,
               std::string("\xFF\xFEh\0i\0", 6));
  const Sandbox box(Start::Repository);
  box.write("AGENTS.md", text);
  check_partial_failure(box, "routing", "AGENTS.md");
  CHECK(box.read("AGENTS.md") == text);
}

TEST_CASE("Init follows a link to a working file and the edit lands with the first task") {
  const std::string link =
      GENERATE(as<std::string>{}, "ln -s docs/CLAUDE.md AGENTS.md", "ln -s \"$PWD/docs/CLAUDE.md\" AGENTS.md",
               "ln -s docs/CLAUDE.md CLAUDE.md; ln -s CLAUDE.md AGENTS.md");
  CAPTURE(link);
  const Sandbox box(Start::Repository);
  box.write("docs/CLAUDE.md", "Mine\n");
  box.shell(link + "; git add --all; git commit -qm Link");
  box.ok({"init"});
  CHECK(fs::is_symlink(box.repo / "AGENTS.md"));
  check_second_init_changes_nothing(box);

  check_lands(box, box.start_shared());
  CHECK(has(box.on_main("docs/CLAUDE.md"), block_start));
  CHECK(has(box.on_main("docs/CLAUDE.md"), "Mine\n"));
  CHECK(box.changes().empty());
}

TEST_CASE("Init writes through no link that leads anywhere but a working file") {
  const std::string make =
      GENERATE(as<std::string>{}, "ln -s ../home/.gitconfig AGENTS.md", "ln -s .git/config AGENTS.md",
               "ln -s nowhere AGENTS.md", "ln -s AGENTS.md AGENTS.md",
               "ln -s ../home out; ln -s out/.gitconfig AGENTS.md",
               "git init -q inner; echo theirs > inner/f; ln -s inner/f AGENTS.md", "mkdir AGENTS.md",
               "mkfifo AGENTS.md");
  CAPTURE(make);
  const Sandbox box(Start::Repository);
  box.shell(make);
  check_partial_failure(box, "routing", "AGENTS.md");
  CHECK(box.shell("find . -type f -exec grep -l control-room:start {} + || true", box.root).empty());
}

TEST_CASE("Init does not write the ignore line through a link that Git would not follow") {
  const Sandbox box(Start::Repository);
  box.shell("echo build > ignores; ln -s ignores .gitignore");
  check_partial_failure(box, "worktreeIgnore", ".gitignore");
  CHECK(box.read("ignores") == "build\n");
}

TEST_CASE("The block goes into the override file when there is one") {
  const std::string overriding = GENERATE(as<std::string>{}, "Override\n", "");
  const Sandbox box(Start::Repository);
  box.commit("AGENTS.md", "Mine\n");
  box.write("AGENTS.override.md", overriding);
  CHECK(box.ok({"init"}).at("routing").at("agentsPath") == (box.repo / "AGENTS.override.md").string());
  CHECK(has(box.read("AGENTS.override.md"), block_start));
  CHECK(box.read("AGENTS.override.md").ends_with(overriding));
  CHECK(box.read("AGENTS.md") == "Mine\n");
  check_second_init_changes_nothing(box);
}

TEST_CASE("A private override file is not committed for having the block") {
  const Sandbox box(Start::Repository);
  box.write("AGENTS.override.md", "My private notes\n");
  box.ok({"init"});
  check_lands(box, box.start_shared());
  CHECK(box.on_main("AGENTS.override.md") == "<missing>");
}

TEST_CASE("Init makes no override file and puts the block where a long file is not cut") {
  const Sandbox box(Start::Repository);
  constexpr std::size_t read_by_codex = std::size_t{32} * 1024;
  box.write("AGENTS.md", std::string(read_by_codex, 'x'));
  box.ok({"init"});
  CHECK(box.read("AGENTS.md").find(block_end) < read_by_codex);
  CHECK(box.read("AGENTS.override.md") == "<missing>");
}

}  // namespace control_room::test
