#include "control_room/git/commits.hpp"

#include <unistd.h>

#include <algorithm>

#include <git2/sys/commit.h>

#include "control_room/sys/fault.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "index.hpp"
#include "libgit2.hpp"

namespace control_room::git {
namespace {

using Variables = std::map<std::string, std::string, std::less<>>;

// The settings and the identities, in one process. They come from `git`, because libgit2 misses conditional
// includes and settings given in the environment.
Variables load_variables(const Repository& repository, const Checkout& checkout) {
  Variables variables;
  const auto listed = repository.git(checkout, {{"var", "-l"}});
  for (const auto line : sys::split(listed, '\n')) {
    const auto end = line.find('=');
    variables[std::string(line.substr(0, end))] =
        end == std::string_view::npos ? "true" : line.substr(end + 1);
  }
  return variables;
}

bool has_commit_hooks(const fs::path& folder) {
  const auto hooks = {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit",
                      "reference-transaction"};
  return std::any_of(hooks.begin(), hooks.end(),
                     [&](const char* hook) { return access((folder / hook).c_str(), X_OK) == 0; });
}

CommitHandle load_commit(Repository& repository, const ObjectId& id) {
  const auto oid = to_oid(id);
  CommitHandle commit;
  check(git_commit_lookup(Out(commit), repository.handle(), &oid), "read the commit " + id.hex);
  return commit;
}

ObjectId write_commit(Repository& repository, const git_signature& author, const git_signature& committer,
                      const ObjectId& tree, std::vector<ObjectId> parents, const std::string& message) {
  std::erase(parents, ObjectId{});
  std::vector<git_oid> oids(parents.size());
  std::vector<const git_oid*> pointers(parents.size());
  for (std::size_t at = 0; at < parents.size(); ++at) pointers[at] = &(oids[at] = to_oid(parents[at]));
  const auto tree_oid = to_oid(stored_tree(repository, tree));
  git_oid written{};
  check(git_commit_create_from_ids(&written, repository.handle(), nullptr, &author, &committer, nullptr,
                                   (message + "\n").c_str(), &tree_oid, pointers.size(), pointers.data()),
        "write a commit");
  repository.note_object(to_id(written));
  return to_id(written);
}

SignatureHandle parse_identity(const std::string& text) {
  SignatureHandle signature;
  check(git_signature_from_buffer(Out(signature), text.c_str()), "read your Git identity");
  return signature;
}

std::string require_success(sys::Finished finished) {
  if (finished.status == 0) return std::move(finished.out);
  constexpr std::size_t kept_bytes = 1000;
  const auto output = std::string(sys::trim(sys::tail(finished.out, kept_bytes) + finished.err));
  throw Error(ErrorCode::CommitFailed,
              "Git, a hook or the signer refused the commit" +
                  (output.empty() ? ", printing nothing." : ":\n" + output),
              "Put that right, then approve again.");
}

}  // namespace

ObjectId write_private_commit(Repository& repository, const ObjectId& tree, std::vector<ObjectId> parents,
                              const std::string& message) {
  SignatureHandle us;
  check(git_signature_now(Out(us), "ControlRoom", "control-room@localhost"), "sign a commit");
  return write_commit(repository, *us, *us, tree, std::move(parents), message);
}

ObjectId write_repeatable_commit(Repository& repository, const ObjectId& tree, const ObjectId& parent,
                                 const std::string& message) {
  SignatureHandle us;
  check(git_signature_new(Out(us), "ControlRoom", "control-room@localhost",
                          git_commit_time(load_commit(repository, parent).get()), 0),
        "sign a commit");
  return write_commit(repository, *us, *us, tree, {parent}, message);
}

std::string subject_of(Repository& repository, const ObjectId& commit) {
  return git_commit_summary(load_commit(repository, commit).get());
}

bool has_copy_of(Repository& repository, const ObjectId& tip, const ObjectId& commit) {
  const auto time = git_commit_author(load_commit(repository, commit).get())->when.time;
  const auto listed = repository.git(repository.primary(),
                                     {{"rev-list", "--format=%at %s", commit.hex + ".." + tip.hex, "--"}});
  return listed.find(sys::format("\n{} {}\n", time, subject_of(repository, commit))) != std::string::npos;
}

std::set<std::string> list_missing_from(Repository& repository, const ObjectId& tip,
                                        const std::vector<ObjectId>& commits) {
  Call call{.arguments = {"rev-list", "--stdin"}, .input = "^" + tip.hex + "\n"};
  for (const auto& commit : commits) call.input += commit.hex + "\n";
  const auto listed = repository.git(repository.primary(), std::move(call));
  const auto lines = sys::split(listed, '\n');
  return {lines.begin(), lines.end()};
}

std::vector<CommitSummary> list_commits(Repository& repository, const ObjectId& excluded,
                                        const ObjectId& tip) {
  if (tip == excluded || tip.empty()) return {};
  const auto listed = repository.git(repository.primary(),
                                     {{"rev-list", "--reverse", "--topo-order", "--parents",
                                       excluded.empty() ? tip.hex : excluded.hex + ".." + tip.hex, "--"}});
  std::vector<CommitSummary> commits;
  for (const auto line : sys::split(listed, '\n')) {
    auto ids = sys::split(line, ' ');
    if (ids.size() == 1) ids.emplace_back();
    CommitSummary commit{{std::string(ids[0])}};
    commit.subject = git_commit_summary(load_commit(repository, commit.id).get());
    const auto parent_tree = [&](std::size_t at) { return tree_of(repository, {std::string(ids[at])}); };
    for (auto& change : diff_trees(repository, parent_tree(1), tree_of(repository, commit.id))) {
      bool is_inherited = false;
      for (std::size_t at = 2; at < ids.size(); ++at)
        is_inherited = is_inherited || file_at(repository, parent_tree(at), change.path) == change.after;
      if (!is_inherited) commit.changes.push_back(std::move(change));
    }
    commits.push_back(std::move(commit));
  }
  return commits;
}

Committer::Committer(Repository& repository, Checkout checkout, CommitLimits limits)
    : repository_(&repository),
      checkout_(std::move(checkout)),
      limits_(std::move(limits)),
      settings_(std::async(std::launch::async, load_settings, std::cref(repository), checkout_)) {}

Committer::Settings Committer::load_settings(const Repository& repository, const Checkout& checkout) {
  Settings settings;
  auto variables = load_variables(repository, checkout);
  auto hooks = repository.primary().git_dir / "hooks";
  if (variables.contains("core.hookspath")) {
    const auto answer = repository.git(checkout, {{"config", "-z", "--type=path", "core.hooksPath"}});
    const fs::path configured = answer.substr(0, answer.find('\0'));
    hooks = checkout.folder / configured;
    // A relative folder that is ignored, like Husky's, exists only where it was installed.
    if (const auto original = repository.primary().folder / configured;
        !has_commit_hooks(hooks) && has_commit_hooks(original)) {
      hooks = settings.borrowed_hooks = original;
    }
  }
  const auto configured_hook = variables.lower_bound("hook.");
  settings.has_hooks = has_commit_hooks(hooks) ||
                       (configured_hook != variables.end() && configured_hook->first.starts_with("hook."));
  int enabled = 0;
  settings.signs = git_config_parse_bool(&enabled, variables["commit.gpgsign"].c_str()) != 0 || enabled != 0;
  settings.sets_encoding = variables.contains("i18n.commitencoding");
  // Otherwise they are guesses, which `git var -l` prints even where Git would refuse to commit with them.
  if (!variables["user.name"].empty() && !variables["user.email"].empty()) {
    settings.author = variables["GIT_AUTHOR_IDENT"];
    settings.committer = variables["GIT_COMMITTER_IDENT"];
  }
  return settings;
}

ObjectId Committer::write(const ObjectId& tree, const ObjectId& parent, const std::string& subject) {
  const auto& settings = settings_.get();
  if (settings.signs || settings.sets_encoding || settings.author.empty())
    return write_with_git(tree, parent, subject + "\n", {});
  return write_commit(*repository_, *parse_identity(settings.author), *parse_identity(settings.committer),
                      tree, {parent}, subject);
}

ObjectId Committer::rewrite(const ObjectId& original, const ObjectId& tree, const ObjectId& parent) {
  const auto commit = load_commit(*repository_, original);
  const auto& author = *git_commit_author(commit.get());
  const int minutes = std::abs(author.when.offset);
  return write_with_git(
      tree, parent, git_commit_message_raw(commit.get()),
      {{"GIT_AUTHOR_NAME", author.name},
       {"GIT_AUTHOR_EMAIL", author.email},
       {"GIT_AUTHOR_DATE", sys::format("@{} {}{:02}{:02}", author.when.time,
                                       author.when.offset < 0 ? '-' : '+', minutes / 60, minutes % 60)}});
}

ObjectId Committer::write_with_git(const ObjectId& tree, const ObjectId& parent, const std::string& message,
                                   sys::Environment author) {
  Call call{.arguments = {"commit-tree", stored_tree(*repository_, tree).hex},
            .input = message,
            .environment = std::move(author)};
  if (!parent.empty()) call.arguments.insert(call.arguments.end(), {"-p", parent.hex});
  if (settings_.get().signs) call.arguments.emplace_back("-S");
  ObjectId commit{std::string(sys::trim(require_success(run(std::move(call)))))};
  repository_->note_object(commit);
  return commit;
}

Call Committer::call_with_hooks(const ObjectId& staged) {
  Call call{.index = copy_index(*repository_, checkout_)};
  repository_->git(checkout_,
                   {.arguments = {"read-tree", "--reset", "-i", stored_tree(*repository_, staged).hex},
                    .index = call.index,
                    .settings = {"index.sparse=false"}});
  if (const auto& hooks = settings_.get().borrowed_hooks; !hooks.empty())
    call.settings.push_back("core.hooksPath=" + hooks.string());
  return call;
}

void Committer::run_pre_commit(const ObjectId& tree) {
  auto call = call_with_hooks(tree);
  call.arguments = {"hook", "run", "--ignore-missing", "pre-commit"};
  require_success(run(std::move(call)));
}

void Committer::commit_with_hooks(const ObjectId& tree, const std::string& subject, const std::string& reason,
                                  Signing signing) {
  // As in `git commit --only`: a private index keeps out whatever else the user has staged, and the lock
  // keeps a `git switch` from sending the commit to another branch.
  const IndexLock lock(*repository_, checkout_);
  auto call = call_with_hooks(tree);
  call.arguments = {"commit", "--quiet", "--cleanup=whitespace", "--message=" + subject};
  call.environment = {{"GIT_REFLOG_ACTION", reason}};
  // A background repack would outlive us while holding ref locks.
  call.settings.insert(call.settings.end(), {"core.logAllRefUpdates=true", "core.fsync=committed,reference",
                                             "maintenance.auto=false"});
  if (signing == Signing::Off) call.arguments.emplace_back("--no-gpg-sign");

  std::optional<LockClaim> claim;
  if (const auto branch = find_head_branch(checkout_); branch && repository_->has_lock())
    claim.emplace(*repository_, std::vector{checkout_.git_dir / "HEAD.lock",
                                            repository_->primary().git_dir / (branch->ref() + ".lock")});
  auto finished = run(std::move(call));
  constexpr int killed = 128;
  if (claim && finished.status > killed) remove_claimed_locks(*repository_);
  sys::fault_point("git committed");
  require_success(std::move(finished));
}

sys::Finished Committer::run(Call call) {
  const auto deadline = std::chrono::steady_clock::now() + limits_.timeout;
  const auto has_time = [&] { return std::chrono::steady_clock::now() < deadline; };
  auto finished = sys::run_while(repository_->command_for(checkout_, std::move(call)),
                                 [&] { return has_time() && limits_.is_wanted(); });
  if (finished) return std::move(*finished);
  throw Error(ErrorCode::CommitFailed,
              has_time()
                  ? "The commit was stopped."
                  : sys::format("A Git hook or the signer timed out after {} s.", limits_.timeout.count()),
              "If it needs longer, raise the limit with `control-room config set timeout SECONDS`; then "
              "approve again.");
}

}  // namespace control_room::git
