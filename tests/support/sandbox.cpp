#include "support/sandbox.hpp"

#include <numeric>

#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it nowhere

namespace control_room::test {
namespace {

std::string require_success(const sys::Command& command) {
  auto finished = sys::run(command);
  INFO(sys::join(command.arguments, " ") << "\n" << finished.out << finished.err);
  REQUIRE(finished.status == 0);
  if (finished.out.ends_with('\n')) finished.out.pop_back();
  return finished.out;
}

Json require_json(const Sandbox& sandbox, Words words, const From& from, int status) {
  words.insert(words.begin() + 1, "--json");
  const auto finished = sandbox.run(words, from);
  INFO("control-room " << sys::join(words, " ") << "\n" << finished.out << finished.err);
  REQUIRE(finished.status == status);
  return parse_json(finished.out);
}

}  // namespace

Sandbox::Sandbox(Start start)
    : folder_(fs::temp_directory_path()),
      root(fs::canonical(folder_.path())),
      home(root / "home"),
      codex_home(root / "codex"),
      repo(root / "repo") {
  for (const auto& folder : {home, codex_home, repo}) fs::create_directory(folder);
  write(home / ".gitconfig",
        "[user]\nname = Ada\nemail = ada@example.invalid\n[init]\ndefaultBranch = main\n[protocol "
        "\"file\"]\nallow = always\n");
  git({"init", "--quiet", "--template="});
  if (start == Start::Unborn) return;
  for (const char* file : {"a.txt", "b.txt", "c.txt"}) write(file, "1\n2\n3\n4\n5\n");
  if (start == Start::Project) ok({"init"});
  git({"add", "--all"});
  git({"commit", "--quiet", "-m", "Begin"});
}

sys::Command Sandbox::command(Words words, const From& from) const {
  auto environment = from.environment;
  environment.insert({{"HOME", home.string()},
                      {"CODEX_HOME", codex_home.string()},
                      {"GIT_CONFIG_NOSYSTEM", "1"},
                      {"LC_ALL", "C"}});
  if (!from.thread.empty())
    environment.insert({{"CODEX_THREAD_ID", from.thread}, {"CODEX_SESSION_ID", from.thread}});
  // Nothing of the developer's own set-up may reach a test.
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string name(sys::split(*each, '=').front());
    if (name != "PATH" && name != "TMPDIR" && !name.ends_with("SAN_OPTIONS"))
      environment.emplace(name, std::nullopt);
  }
  return {std::move(words), repo / from.folder, std::move(environment)};
}

sys::Finished Sandbox::run(Words words, const From& from) const {
  words.insert(words.begin(), CONTROL_ROOM_BINARY);
  return sys::run(command(std::move(words), from));
}

Json Sandbox::ok(Words words, const From& from) const {
  return require_json(*this, std::move(words), from, 0);
}

Json Sandbox::refused(Words words, const From& from) const {
  return require_json(*this, std::move(words), from, 1);
}

std::string Sandbox::git(Words words, const fs::path& folder) const {
  words.insert(words.begin(), "git");
  return require_success(command(std::move(words), {.folder = folder}));
}

std::string Sandbox::shell(const std::string& script, const fs::path& folder) const {
  return require_success(command({"sh", "-ec", script}, {.folder = folder}));
}

void Sandbox::write(const fs::path& file, const std::string& text) const {
  fs::create_directories((repo / file).parent_path());
  sys::write_file(repo / file, text);
}

std::string Sandbox::read(const fs::path& file) const {
  return sys::find_file_text(repo / file).value_or("<missing>");
}

void Sandbox::write_hook(const std::string& name, const std::string& script) const {
  write(".git/hooks/" + name, "#!/bin/sh\n" + script + "\n");
  fs::permissions(repo / ".git/hooks" / name, fs::perms::owner_all);
}

void Sandbox::commit(const fs::path& file, const std::string& text, const fs::path& folder) const {
  write(folder / file, text);
  git({"add", "--", file.string()}, folder);
  git({"commit", "--quiet", "-m", "Edit " + file.string() + " by hand", "--", file.string()}, folder);
}

std::string Sandbox::add(const std::string& name) const {
  return ok({"add", "--", name}).at("task").at("taskId");
}

std::string Sandbox::start_shared(const std::string& name) const {
  auto id = add(name);
  ok({"run", id});
  return id;
}

std::string Sandbox::start_isolated(const std::string& name) const {
  auto id = add(name);
  ok({"run", id, "--isolated"});
  return id;
}

Json Sandbox::task(const std::string& id) const { return ok({"status", id}).at("task"); }

std::string Sandbox::state(const std::string& id) const { return task(id).at("state"); }

fs::path Sandbox::database() const {
  return codex_home / "control-room/projects" / sys::sha256_hex(repo.string()).substr(0, 24) / "state.sqlite";
}

std::string Sandbox::changes(const fs::path& folder) const {
  return git({"status", "--porcelain", "-uall"}, folder);
}

std::string Sandbox::on_main(const std::string& file) const {
  const auto shown = sys::run(command({"git", "cat-file", "blob", "main:" + file}));
  return shown.status == 0 ? shown.out : "<missing>";
}

std::vector<unsigned> list_seeds(unsigned usual_first, unsigned usual_count) {
  const auto number_from = [](const char* variable, unsigned usual) {
    return static_cast<unsigned>(std::stoul(sys::find_variable(variable).value_or(std::to_string(usual))));
  };
  std::vector<unsigned> seeds(number_from("CONTROL_ROOM_SEED_COUNT", usual_count));
  std::iota(seeds.begin(), seeds.end(), number_from("CONTROL_ROOM_FIRST_SEED", usual_first));
  return seeds;
}

}  // namespace control_room::test
