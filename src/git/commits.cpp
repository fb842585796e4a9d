#include "control_room/git/commits.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>

#include <git2/sys/commit.h>

#include "control_room/git/refs.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/text.hpp"
#include "index.hpp"
#include "libgit2.hpp"

namespace control_room::git {
namespace {

using Settings = std::map<std::string, std::string>;

// From `git`, because libgit2 misses conditional includes and settings given in the environment.
Settings load_settings(const Repository& repository, const Checkout& checkout) {
  Settings settings;
  const auto listed = repository.git(checkout, {{"config", "--list", "-z"}});
  for (const auto record : sys::split(listed, '\0')) {
    const auto end = record.find('\n');
    settings[std::string(record.substr(0, end))] =
        end == std::string_view::npos ? "true" : record.substr(end + 1);
  }
  return settings;
}

bool has_commit_hooks(const fs::path& folder) {
  const auto hooks = {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit",
                      "reference-transaction"};
  return std::any_of(hooks.begin(), hooks.end(),
                     [&](const char* hook) { return access((folder / hook).c_str(), X_OK) == 0; });
}

bool needs_git(const Settings::value_type& setting) {
  const auto& [name, value] = setting;
  int enabled = 0;
  if (name == "commit.gpgsign") return git_config_parse_bool(&enabled, value.c_str()) != 0 || enabled != 0;
  // libgit2 cannot be made to write the reflog entry by which we know our commit.
  if (name == "core.logallrefupdates")
    return git_config_parse_bool(&enabled, value.c_str()) == 0 && enabled == 0;
  return name.starts_with("hook.") || name == "i18n.commitencoding";
}

ObjectId write_commit(Repository& repository, const git_signature& author, const git_signature& committer,
                      const ObjectId& tree, const ObjectId& parent, const std::string& message) {
  const auto tree_oid = to_oid(stored_tree(repository, tree));
  const auto parent_oid = to_oid(parent);
  const git_oid* parents = &parent_oid;
  git_oid written{};
  check(git_commit_create_from_ids(&written, repository.handle(), nullptr, &author, &committer, nullptr,
                                   (message + "\n").c_str(), &tree_oid, parent.empty() ? 0 : 1, &parents),
        "write a commit");
  repository.note_object(to_id(written));
  return to_id(written);
}

Error commit_failure(const sys::Finished& finished) {
  constexpr std::size_t kept_bytes = 1000;
  const auto out = finished.out.substr(finished.out.size() - std::min(finished.out.size(), kept_bytes));
  const auto output = std::string(sys::trim(out + finished.err));
  return {"COMMIT_FAILED",
          "Git, a hook or the signer refused the commit" +
              (output.empty() ? ", printing nothing." : ":\n" + output),
          "Put that right, then approve again."};
}

}  // namespace

ObjectId write_private_commit(Repository& repository, const ObjectId& tree, const ObjectId& parent,
                              const std::string& message) {
  SignatureHandle us;
  check(git_signature_now(Out(us), "ControlRoom", "control-room@localhost"), "sign a commit");
  return write_commit(repository, *us, *us, tree, parent, message);
}

Committer::Committer(Repository& repository, Checkout checkout)
    : repository_(&repository),
      checkout_(std::move(checkout)),
      habits_(std::async(std::launch::async, load_habits, std::cref(repository), checkout_)) {}

Committer::Habits Committer::load_habits(const Repository& repository, const Checkout& checkout) {
  Habits habits;
  const auto settings = load_settings(repository, checkout);
  auto hooks = repository.primary().git_dir / "hooks";
  if (settings.contains("core.hookspath")) {
    const auto answer = repository.git(checkout, {{"config", "-z", "--type=path", "core.hooksPath"}});
    const fs::path configured = answer.substr(0, answer.find('\0'));
    hooks = checkout.folder / configured;
    // A relative folder that is ignored, like Husky's, exists only where it was installed.
    if (const auto original = repository.primary().folder / configured;
        !has_commit_hooks(hooks) && has_commit_hooks(original)) {
      hooks = habits.borrowed_hooks = original;
    }
  }
  habits.runs_programs = has_commit_hooks(hooks) || std::any_of(settings.begin(), settings.end(), needs_git);
  if (!habits.runs_programs) {
    habits.author = repository.try_git(checkout, {{"var", "GIT_AUTHOR_IDENT"}});
    habits.committer = repository.try_git(checkout, {{"var", "GIT_COMMITTER_IDENT"}});
  }
  return habits;
}

ObjectId Committer::commit(const CommitRequest& request) {
  return runs_programs() ? commit_with_git(request) : commit_with_libgit2(request);
}

ObjectId Committer::commit_with_libgit2(const CommitRequest& request) {
  const auto identity = [](const sys::Finished& answer) {
    if (answer.status != 0) throw commit_failure(answer);
    SignatureHandle signature;
    check(git_signature_from_buffer(Out(signature), std::string(sys::trim(answer.out)).c_str()),
          "read your Git identity");
    return signature;
  };
  auto commit =
      write_commit(*repository_, *identity(habits_.get().author), *identity(habits_.get().committer),
                   request.tree, request.parent, request.subject);

  update_ref(*repository_, {request.branch.ref(), request.parent, commit},
             request.reason + ": " + request.subject);
  return commit;
}

ObjectId Committer::commit_with_git(const CommitRequest& request) {
  // A private index keeps whatever else the user has staged out of the commit, as `git commit --only` does.
  const auto index = copy_index(*repository_, checkout_);
  repository_->git(checkout_,
                   {.arguments = {"read-tree", "--reset", "-i", stored_tree(*repository_, request.tree).hex},
                    .index = index,
                    .settings = {"index.sparse=false"}});

  Call call{
      .arguments = {"commit", "--quiet", "--cleanup=whitespace", "--message=" + request.subject},
      .index = index,
      .environment = {{"GIT_REFLOG_ACTION", request.reason}},
      // A background repack would outlive us while holding ref locks.
      .settings = {"core.logAllRefUpdates=true", "core.fsync=committed,reference", "maintenance.auto=false"}};
  if (const auto& hooks = habits_.get().borrowed_hooks; !hooks.empty())
    call.settings.push_back("core.hooksPath=" + hooks.string());

  const LockClaim claim(*repository_, {checkout_.git_dir / "HEAD.lock",
                                       repository_->primary().git_dir / (request.branch.ref() + ".lock")});
  const auto finished = repository_->try_git(checkout_, std::move(call));
  constexpr int killed = 128;
  if (finished.status > killed) remove_own_stale_locks(*repository_);
  sys::fault_point("git committed");
  if (finished.status != 0) throw commit_failure(finished);
  return find_ref(*repository_, request.branch.ref());
}

}  // namespace control_room::git
