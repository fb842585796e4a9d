// Names, paths and free text: anything ordinary works, and anything past a limit is refused at the door.
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <set>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/descriptor.hpp"
#include "control_room/sys/text.hpp"
#include "support/queue_steps.hpp"

namespace control_room::test {
namespace {

using namespace steps;

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t count = 0; count < times; ++count) all += text;
  return all;
}

void check_safe_to_show(const sys::Finished& finished) {
  const auto shown = finished.out + finished.err;
  CAPTURE(sys::printable(shown));
  CHECK(sys::decode_utf8(shown).has_value());
  for (const char* unsafe : {"\x1b", "\a", "\r", "\xC2\x9B"}) CHECK_FALSE(has(shown, unsafe));
}

// Runs a read both as text and as JSON.
void check_read_is_safe(const Sandbox& box, Words words) {
  CAPTURE(words);
  check_safe_to_show(box.run(words));
  words.emplace_back("--json");
  const auto finished = box.run(words);
  check_safe_to_show(finished);
  CHECK(Json::accept(finished.out));
}

}  // namespace

TEST_CASE("Names in any script are kept and the queue stays aligned") {
  // Each name with its width on a terminal.
  const std::vector<std::pair<std::string, std::size_t>> names{
      {"Two words", 9},       {"Café", 4},
      {"Cafe\u0301", 4},      {"認証を修正", 10},
      {"Ship 🚀", 7},          {"-x", 2},
      {"--json", 6},          {"{} %s", 5},
      {"a'b\"c\\", 6},        {"👩‍💻 pair", 7},
      {"\u26A0\uFE0F hot", 6}};
  const Sandbox box;
  box.start_shared();
  for (const auto& [name, width] : names) {
    const auto id = box.add(name);
    CHECK(box.ok({"enqueue", id}).at("task").at("semanticName") == name);
  }

  const auto table = box.run({"queue"}).out;
  std::set<std::size_t> column_widths;
  for (const auto& [name, width] : names) {
    const auto start = table.find("  " + name + "  ");
    REQUIRE(start != std::string::npos);
    const auto end = start + 2 + name.size();
    column_widths.insert(width + table.find_first_not_of(' ', end) - end);
  }
  CAPTURE(table);
  CHECK(column_widths.size() == 1);
}

TEST_CASE("A name pasted with its title prefix loses the prefix") {
  const Sandbox box;
  for (const char* pasted :
       {"⚪️ T0001 - Foo", "⚪ T0001 - Foo", "⭕️ ①② T0001 - Foo", "👉 T12345 - Foo", "T0001 - Foo",
        " 🔴 T0002 - ⚪️ T0001 - Foo\n", "⏸️\u00A0T0001 - Foo"}) {
    CAPTURE(pasted);
    CHECK(box.task(box.add(pasted)).at("semanticName") == "Foo");
  }
  CHECK(box.ok({"register", "--thread-id", "one", "--name", "⚪️ T0001 - Foo"}).at("semanticName") ==
        "Foo");
  for (const char* own : {"T1 - Foo", "🔴 Foo", "Fix T0001 - Foo", "T1000 support"})
    CHECK(box.task(box.add(own)).at("semanticName") == own);
  CHECK(has(complaint(box.refused({"add", "⚪️ T0001 - "})), "empty"));
}

TEST_CASE("Files with awkward names are reviewed and conflict and land") {
  const std::string name = GENERATE(as<std::string>{}, "two words", "é認🚀", "line\nbreak", "-rf", "--help",
                                    "caf\xE9", ":(top)*", "\x1b[31mred\a\xC2\x9B", "back\\slash\"");
  CAPTURE(sys::printable(name));
  const Sandbox box;
  // Some file systems take only UTF-8 names.
  if (sys::run(box.command({"touch", "--", name})).status != 0) return;
  const auto id = box.start_isolated();
  box.write(name, std::string("base\0", 5));
  box.shell("git add --all; git commit -qm Add");
  const std::string work("task\0", 5);
  box.write(box.worktree(id) / name, work);

  check_safe_to_show(box.run({"review", id}));
  CHECK(box.ok({"status", id}).at("reviewPacket").at("changedFiles").size() == 1);
  CHECK(box.ok({"diff", id}).at("fileCount") == 1);
  const auto conflict = box.run({"approve", id, "-m", "Add a file"});
  CHECK(conflict.status == 1);
  check_safe_to_show(conflict);
  for (const char* read : {"queue", "log", "doctor"}) check_read_is_safe(box, {read});

  check_safe_to_show(box.run({"resume", id}));
  box.ok({"resolve", "--task", id, "--", name});
  const auto chosen = box.read(box.worktree(id) / name);
  box.ok({"approve", id, "-m", "Add a file"});
  CHECK(box.read(name) == chosen);
  CHECK(box.changes().empty());
}

TEST_CASE("A project works in a folder with an awkward name") {
  const std::string name = GENERATE(as<std::string>{}, "two words é認🚀", "-dash", "line\nbreak", "caf\xE9",
                                    "a?b#c%20'\"*", "end ");
  CAPTURE(sys::printable(name));
  const Sandbox box(Start::Repository);
  const From there{.folder = box.root / name, .environment = {{"CODEX_HOME", (box.home / name).string()}}};
  std::error_code unsupported;
  fs::rename(box.repo, there.folder, unsupported);
  if (unsupported) return;
  box.ok({"init"}, there);
  for (const char* task : {"Shared", "Isolated"}) box.ok({"add", task}, there);
  box.ok({"run", "T1"}, there);
  box.ok({"run", "T2", "--isolated"}, there);
  box.write(there.folder / "a.txt", "shared\n");
  box.write(there.folder / ".control-room/worktrees/T0002/b.txt", "isolated\n");

  const auto queue = box.run({"queue"}, there);
  check_safe_to_show(queue);
  CHECK(sys::split(queue.out, '\n').size() == 3);
  CHECK(box.ok({"doctor"}, there).at("healthy") == true);
  for (const char* id : {"T1", "T2"}) box.ok({"approve", id, "-m", "Edit a file"}, there);
  CHECK(box.git({"show", "main:a.txt", "main:b.txt"}, there.folder) == "shared\nisolated");
  CHECK(box.changes(there.folder).empty());
}

TEST_CASE("Short and foreign and dashed subjects become the commit subject exactly") {
  const Sandbox box;
  for (const std::string subject : {"Fix bug", "認証を修正", "--amend", "#12 is fixed", "a=b"}) {
    const auto id = box.start_shared();
    box.write("a.txt", subject);
    box.ok({"approve", "--task=" + id, "--commit-message=" + subject});
    CHECK(box.git({"log", "-1", "--format=%s", "main"}) == subject);
    // The second round commits through Git itself.
    box.write_hook("commit-msg", "true");
  }
}

TEST_CASE("Free text may start with dashes and hold tabs and newlines") {
  const Sandbox box;
  const auto id = box.start_shared();
  for (const std::string summary : {"--force is gone", "--json", "--help", "--", "-m", "one\n\ttwo"}) {
    CAPTURE(summary);
    CHECK(box.ok({"review", id, "--summary", summary}).at("result").at("summary") == summary);
    CHECK(box.ok({"review", id, "--summary=" + summary}).at("result").at("summary") == summary);
  }
}

TEST_CASE("Escape sequences from hooks and mistyped arguments never reach the terminal") {
  const Sandbox box;
  const auto id = box.start_shared();
  box.write("a.txt", "work\n");
  box.write_hook("pre-commit", R"(printf '\033[2Jrefused\007\r\377' >&2; exit 1)");
  const std::string escape = "\x1b]0;title\a\xFF";
  for (const auto& words : {Words{"approve", id, "-m", "Rewrite a"}, Words{escape}, Words{"status", escape},
                            Words{"queue", "--" + escape}, Words{"queue", "--project-root", escape},
                            Words{"help", escape}, Words{"config", "get", escape}}) {
    CHECK(box.run(words).status != 0);
    check_read_is_safe(box, words);
  }
  check_read_is_safe(box, {"log"});
}

TEST_CASE("A diff is exact in a pipe and harmless on a terminal") {
  const Sandbox box;
  const auto id = box.start_shared();
  box.write("a.txt", "\x1b[2Jcleared\n");
  CHECK(has(box.run({"diff", id}).out, "+\x1b[2Jcleared\n"));

  const auto terminal = sys::Descriptor::open("/dev/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK);
  REQUIRE(grantpt(terminal.number()) == 0);
  REQUIRE(unlockpt(terminal.number()) == 0);
  const std::string device = ptsname(terminal.number());
  // Output that nobody has read may be dropped when the last writer closes.
  const auto writer = sys::Descriptor::open(device, O_RDWR | O_NOCTTY);
  box.shell("NO_COLOR=1 '" CONTROL_ROOM_BINARY "' diff T1 > " + device);
  std::string shown;
  const auto read_to_the_end = [&] {
    for (char byte = 0; read(terminal.number(), &byte, 1) == 1;) shown += byte;
    return has(shown, "cleared");
  };
  REQUIRE(sys::wait_until(read_to_the_end, std::chrono::seconds(30)));
  CHECK_FALSE(has(shown, "\x1b"));
}

TEST_CASE("Each limit counts characters and refuses one more with nothing stored") {
  const auto [words, limit] = GENERATE(table<Words, std::size_t>({
      {{"add"}, 80},
      {{"register", "--thread-id", "new", "--name"}, 80},
      {{"register", "--name", "New", "--thread-id"}, 200},
      {{"init", "--control-room-thread"}, 200},
      {{"exclude", "--thread-id", "new", "--reason"}, 200},
      {{"request-user-input", "T1", "--event-key"}, 200},
      {{"cancel", "T1", "--user-request-id"}, 200},
      {{"block", "T1", "--reason"}, 1000},
      {{"review", "T1", "--summary"}, 2000},
      {{"rework", "T1", "--summary"}, 2000},
      {{"decide", "T1", "--decision=d", "--confidence=low", "--impact=low", "--evidence=e", "--rationale"},
       2000},
      {{"review", "T1", "-m"}, 72},
      {{"approve", "T1", "-m"}, 72},
  }));
  CAPTURE(words);
  const Sandbox box;
  box.start_shared();
  const auto with = [&start = words](const std::string& value) {
    auto all = start;
    all.push_back(value);
    return all;
  };
  const auto stored = box.read(box.database());

  for (const auto& long_text : {repeated("🚀", limit + 1), std::string(100'000, 'x')}) {
    const auto refusal = complaint(box.refused(with(long_text)));
    CHECK(has(refusal, std::to_string(limit)));
    CHECK(refusal.size() < 200);
  }
  // The third is a right-to-left override.
  for (const auto& unfit : Words{" \t", "a\x1b[0m", {'a', '\xE2', '\x80', '\xAE', 'b'}, "a\x7F", "caf\xE9"})
    CHECK(box.refused(with(unfit)).at("error").at("code") == "INVALID_ARGUMENT");
  CHECK((box.read(box.database()) == stored));
  box.ok(with("  " + repeated("🚀", limit) + "\n"));
}

TEST_CASE("Numbers that are no task or position are refused") {
  const Sandbox box;
  box.start_shared();
  const auto id = enqueue_new(box);
  for (const std::string number :
       {"0", "-1", "1.5", "1e3", "0x1", "", "99999999999999999999", "4294967297"}) {
    CAPTURE(number);
    box.refused({"cancel", "--task=" + number});
    box.refused({"move", id, "--position=" + number});
  }
  CHECK(box.state("T1") == "RUNNING");
}

}  // namespace control_room::test
