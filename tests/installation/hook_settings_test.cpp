// Registering the hook beside the user's own, and taking it out again.
#include "support/host.hpp"

namespace control_room::test {
namespace {

constexpr const char* users_hooks =
    R"({"description":"Mine", "hooks": {"Stop": [{"hooks": [{"type":"command","command":"notify é"}]}],)"
    R"( "PostToolUse": []}})";

struct Settings : Sandbox {
  Settings() : Sandbox(Start::Project) {}

  [[nodiscard]] Json hooks() const { return parse_json(read(file)).at("hooks"); }

  [[nodiscard]] Json diagnosis() const {
    const auto report = parse_json(run({"doctor", "--json"}).out);
    for (const auto& check : report.at("checks")) {
      if (check.at("check") == "hooks") return check;
    }
    return {};
  }

  void remove_event(const std::string& event) const {
    auto settings = parse_json(read(file));
    settings.at("hooks").erase(event);
    write(file, to_text(settings));
  }

  // Records trust as Codex does, for our Stop hook at `stop_group` and the others at group 0.
  void trust(int stop_group, const std::string& before_lines = "", const std::string& more = "") const {
    std::string config;
    for (const std::string event :
         {"session_start", "user_prompt_submit", "pre_tool_use", "stop", "interrupt", "session_end"}) {
      config.append(before_lines).append("[hooks.state.\"").append(file.string()).append(":").append(event);
      config.append(":").append(std::to_string(event == "stop" ? stop_group : 0)).append(":0\"]\n");
      config.append(before_lines).append("trusted_hash = \"sha256:00\"\n").append(more);
    }
    write(codex_home / "config.toml", config);
  }

  fs::path file = codex_home / "hooks.json";
};

}  // namespace

TEST_CASE_METHOD(Settings, "Install registers the hook for six events and grants no trust") {
  CHECK(has(run({"install"}).out, "trust"));
  const auto installed = hooks();
  CHECK(installed.size() == 6);
  for (const char* event :
       {"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop", "Interrupt", "SessionEnd"}) {
    REQUIRE(installed.at(event).size() == 1);
    CHECK(has(text_at(installed.at(event).at(0).at("hooks").at(0), "command"), CONTROL_ROOM_BINARY));
  }
  CHECK_FALSE(fs::exists(codex_home / "config.toml"));
  CHECK(ok({"install"}).at("updated") == false);
  CHECK(hooks() == installed);
  ok({"uninstall"});
  CHECK_FALSE(fs::exists(file));
}

TEST_CASE_METHOD(Settings, "Uninstall gives back the hooks file byte for byte") {
  const std::string own = users_hooks;
  const auto text = GENERATE_COPY(as<std::string>{}, own, own + "\n", "\xEF\xBB\xBF" + own,
                                  "{\r\n\t" + own.substr(1) + "\r\n", "{}", "");
  write(file, text);
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  ok({"install"});
  ok({"install"});
  if (has(text, "notify")) {
    // Codex keys its trust by position, so theirs must stay first.
    CHECK(hooks().at("Stop").size() == 2);
    CHECK(hooks().at("Stop").at(0) == parse_json(own).at("hooks").at("Stop").at(0));
    CHECK(parse_json(read(file)).at("description") == "Mine");
  }
  ok({"uninstall"});
  CHECK(read(file) == text);
  CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_METHOD(Settings, "Install makes no readable copy of a private hooks file") {
  write(file, users_hooks);
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  shell("umask 022; '" CONTROL_ROOM_BINARY "' install");
  CHECK(shell("find . -type f -perm -004 -exec grep -l 'notify é' {} + || true", codex_home) == "");
}

TEST_CASE_METHOD(Settings, "Uninstall keeps the hooks that the user added since") {
  ok({"install"});
  auto settings = parse_json(read(file));
  const Json theirs{{"type", "command"}, {"command", "my-control-room hook"}};
  settings["hooks"]["Stop"][0]["hooks"].push_back(theirs);
  write(file, to_text(settings));
  if (GENERATE(false, true)) ok({"install"});
  ok({"uninstall"});
  CHECK(hooks().size() == 1);
  CHECK(hooks().at("Stop").at(0).at("hooks") == Json::array({theirs}));
}

TEST_CASE_METHOD(Settings, "Uninstall leaves none of our hooks after a repair") {
  write(file, users_hooks);
  ok({"install"});
  remove_event(GENERATE(as<std::string>{}, "UserPromptSubmit", "Interrupt"));
  ok({"install"});
  ok({"uninstall"});
  CHECK(parse_json(read(file)) == parse_json(users_hooks));
}

TEST_CASE_METHOD(Settings, "A hooks file that is a symbolic link stays one") {
  const auto target = home / "hooks.json";
  if (GENERATE(true, false)) write(target, users_hooks);
  const auto before = read(target);
  fs::create_symlink(target, file);
  ok({"install"});
  CHECK(fs::is_symlink(file));
  CHECK(has(read(target), "UserPromptSubmit"));
  ok({"uninstall"});
  CHECK(fs::is_symlink(file));
  CHECK(read(target) == before);
}

TEST_CASE_METHOD(Settings, "Install changes nothing if the hooks file is invalid") {
  for (const char* text : {"{", "[]", "null", "// mine\n{}", R"({"hooks":[]})", R"({"hooks":{"Stop":{}}})",
                           R"({"hooks":{"Stop":[7]}})", R"({"hooks":{"Stop":[{"hooks":"x"}]}})"}) {
    CAPTURE(text);
    write(file, text);
    CHECK(has(text_at(refused({"install"}).at("error"), "message"), file.string()));
    CHECK(read(file) == text);
    CHECK_FALSE(fs::exists(codex_home / "skills"));
    CHECK(diagnosis().at("status") == "fault");
  }
}

TEST_CASE_METHOD(Settings, "Install from another place moves the hook and quotes its path") {
  ok({"install"});
  const auto moved = root / "Ada's $tools/control-room";
  fs::create_directory(moved.parent_path());
  fs::copy_file(CONTROL_ROOM_BINARY, moved);
  REQUIRE(sys::run(command({moved.string(), "install"})).status == 0);
  REQUIRE(hooks().at("UserPromptSubmit").size() == 1);
  CHECK(diagnosis().at("status") == "fault");

  auto hook = command({"sh", "-c", hooks().at("UserPromptSubmit").at(0).at("hooks").at(0).at("command")});
  hook.input =
      to_text({{"hook_event_name", "UserPromptSubmit"}, {"session_id", "a"}, {"cwd", repo.string()}});
  CHECK(has(sys::run(hook).out, "UNREGISTERED"));
  ok({"uninstall"});
  CHECK_FALSE(fs::exists(file));
}

TEST_CASE_METHOD(Settings, "Doctor follows the hooks from missing to trusted") {
  const auto check_diagnosis = [&](const char* status, const char* fix) {
    const auto found = diagnosis();
    CHECK(found.at("status") == status);
    CHECK_THAT(text_at(found, "fix"), Catch::Matchers::ContainsSubstring(fix));
  };
  write(file, users_hooks);
  check_diagnosis("note", "control-room install");
  ok({"install"});
  check_diagnosis("note", "trust");
  trust(0);
  check_diagnosis("note", "trust");
  trust(1);
  check_diagnosis("ok", "");
  remove_event("Interrupt");
  check_diagnosis("fault", "control-room install");
}

TEST_CASE_METHOD(Settings, "Doctor does not count trust that has been switched off") {
  ok({"install"});
  SECTION("by a comment") { trust(0, "# "); }
  SECTION("by a setting") { trust(0, "", "enabled = false\n"); }
  CHECK(diagnosis().at("status") == "note");
}

}  // namespace control_room::test
