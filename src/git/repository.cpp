#include "control_room/git/repository.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include <git2/sys/odb_backend.h>

#include "control_room/sys/error.hpp"
#include "control_room/sys/text.hpp"
#include "libgit2.hpp"

namespace control_room::git {
namespace {

void start_libgit2() {
  check(git_libgit2_init(), "start libgit2");
  // These change only what we leave to the `git` program, so they are no reason to refuse a repository.
  std::array extensions{"worktreeconfig", "relativeworktrees", "partialclone", "preciousobjects"};
  git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
  // libgit2 runs none of a repository's programs, and misreads safe.directory; `git` makes that check.
  git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
  // A partial clone's trees name blobs that it does not have.
  git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);
}

Error unsupported(const std::string& folder, const std::string& cause) {
  constexpr auto code = ErrorCode::UnsupportedRepository;
  if (cause.find("objectformat") != std::string::npos || cause.find("sha256") != std::string::npos) {
    return {code, "The repository at " + folder + " uses SHA-256, which libgit2 cannot open.",
            "Use ControlRoom in a SHA-1 repository."};
  }
  if (cause.find("refstorage") != std::string::npos) {
    return {code, "The repository at " + folder + " uses reftable, which libgit2 cannot open.",
            "Convert it with `git refs migrate --ref-format=files`."};
  }
  return {code, "Cannot open the repository at " + folder + ": " + cause + ".",
          "Check that `git status` works there."};
}

git_repository* open(const Checkout& primary) {
  static std::once_flag started;
  std::call_once(started, start_libgit2);
  git_repository* repository = nullptr;
  if (git_repository_open_ext(&repository, primary.folder.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr) <
      0) {
    throw unsupported(primary.folder.string(), git_error_last()->message);
  }
  return repository;
}

}  // namespace

sys::Environment neutral_environment() {
  sys::Environment environment{{"GIT_OPTIONAL_LOCKS", "0"}, {"GIT_TERMINAL_PROMPT", "0"}};
  for (const char* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
        "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_PREFIX",
        "GIT_IMPLICIT_WORK_TREE", "GIT_CONFIG", "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF"}) {
    environment[name] = std::nullopt;
  }
  return environment;
}

void Repository::Close::operator()(git_repository* repository) const { git_repository_free(repository); }

Repository::Repository(Checkout primary)
    : primary_(std::move(primary)),
      handle_(open(primary_)),

      environment_(neutral_environment()) {
  const auto objects = scratch_file();
  fs::create_directories(objects / "info");
  sys::write_file(objects / "info/alternates", (primary_.git_dir / "objects").string() + "\n");
  environment_["GIT_OBJECT_DIRECTORY"] = objects.string();

  constexpr int above_the_repository = 100;
  ObjectsHandle database;
  git_odb_backend* backend = nullptr;
  check(git_repository_odb(Out(database), handle()), "open the object database");
  check(git_odb_backend_loose(&backend, objects.c_str(), -1, 0, 0, 0), "open temporary objects");
  check(git_odb_add_backend(database.get(), backend, above_the_repository), "add temporary objects");
}

Repository::Repository(Checkout primary, ForAdding adding)
    : primary_(std::move(primary)),
      handle_(open(primary_)),
      // Several processes use it at once, so only its age tells what a killed one left.
      scratch_(sweep(own_folder(primary_) / "shared-scratch", std::chrono::hours(24))),
      environment_(neutral_environment()),
      purpose_(Purpose::Adding),
      child_guard_(adding.child_guard) {
  environment_[locked_variable] = primary_.folder.string();
}

Repository::Repository(Checkout primary, const sys::FileLock& lock)
    : primary_(std::move(primary)),
      handle_(open(primary_)),
      scratch_(sweep(own_folder(primary_) / "scratch", {})),
      environment_(neutral_environment()),
      purpose_(Purpose::Changing),
      child_guard_(lock.child_guard()) {
  environment_[locked_variable] = primary_.folder.string();
}

void Repository::note_object(const ObjectId& id) {
  if (id.empty()) return;
  const auto folder = primary_.git_dir / "objects" / id.hex.substr(0, 2);
  unflushed_objects_.insert({folder, folder / id.hex.substr(2)});
}

void Repository::note_file(const fs::path& file) { unflushed_files_.insert({file, file.parent_path()}); }

void Repository::flush_objects() {
  sys::flush_to_disk({unflushed_objects_.begin(), unflushed_objects_.end()});
  unflushed_objects_.clear();
}

void Repository::flush() {
  unflushed_objects_.merge(unflushed_files_);
  flush_objects();
}

sys::Finished Repository::try_git(const Checkout& checkout, Call call) const {
  return sys::run(command_for(checkout, std::move(call)));
}

sys::Command Repository::command_for(const Checkout& checkout, Call call) const {
  // What is stored only for a look is deleted a moment later, and compressing it would be most of the cost.
  if (purpose_ == Purpose::Looking)
    call.settings.insert(call.settings.end(),
                         {"core.looseCompression=0", "pack.compression=0", "core.fsync=none"});
  std::vector<std::string> arguments{"git"};
  for (auto& setting : call.settings) arguments.insert(arguments.end(), {"-c", std::move(setting)});
  arguments.insert(arguments.end(), call.arguments.begin(), call.arguments.end());
  if (!call.index.empty()) call.environment["GIT_INDEX_FILE"] = call.index.string();
  call.environment.insert(environment_.begin(), environment_.end());
  return {std::move(arguments), checkout.folder, std::move(call.environment), std::move(call.input),
          child_guard_};
}

std::string Repository::git(const Checkout& checkout, Call call) const {
  const auto subcommand = call.arguments.front();
  auto finished = try_git(checkout, std::move(call));
  if (finished.status == 0) return std::move(finished.out);
  const std::string complaint(sys::trim(finished.err));
  throw Error(
      ErrorCode::GitFailed,
      "`git " + subcommand + "` failed in " + checkout.folder.string() + ": " + complaint +
          (complaint.ends_with('.') ? "" : "."),
      "If that names no cause, check the permissions and the free space there. Then run the command again.");
}

std::pair<int, int> program_version() {
  const auto text = sys::run({{"git", "version"}, "/"}).out;
  const auto numbers =
      sys::split(std::string_view(text).substr(std::min(text.size(), text.find_first_of("123456789"))), '.');
  const auto number = [&](std::size_t at) {
    return at < numbers.size() ? static_cast<int>(parse_positive(numbers[at]).value_or(0)) : 0;
  };
  return {number(0), number(1)};
}

}  // namespace control_room::git
