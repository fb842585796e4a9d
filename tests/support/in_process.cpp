#include "support/in_process.hpp"

#include <cstdlib>

#include "control_room/git/refs.hpp"
#include "control_room/git/trees.hpp"
#include "control_room/project/init.hpp"
#include "control_room/settlement/requests.hpp"
#include "control_room/store/store.hpp"
#include "control_room/tasks/registry.hpp"

namespace control_room::test {
namespace {

// Returns what the variables held before.
sys::Environment change_environment(const sys::Environment& changes) {
  sys::Environment before;
  for (const auto& [name, value] : changes) {
    before[name] = sys::find_variable(name.c_str());
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }
  return before;
}

sys::FileLock lock_repository(const git::Checkout& checkout) {
  fs::create_directories(git::own_folder(checkout));
  return sys::FileLock::acquire(git::own_folder(checkout) / "lock", {}).value();
}

}  // namespace

OwnSandbox::OwnSandbox(Start start) : Sandbox(start), saved_(change_environment(command({}).environment)) {}

OwnSandbox::~OwnSandbox() { change_environment(saved_); }

OpenRepository::OpenRepository()
    : checkout(git::find_checkout_at(repo).value()),
      lock(lock_repository(checkout)),
      repository(checkout, lock) {}

ObjectId OpenRepository::head_tree() {
  return git::tree_of(repository, git::head_commit(repository, checkout));
}

ObjectId OpenRepository::tree_with(const std::map<std::string, std::string>& files) {
  std::vector<git::Change> changes;
  for (const auto& [path, text] : files) {
    write(root / "blob", text);
    const git::Entry entry{0100644, {git({"hash-object", "-w", (root / "blob").string()})}};
    changes.push_back({path, {}, text.empty() ? git::Entry() : entry});
  }
  return git::apply_changes(repository, head_tree(), changes);
}

OpenProject::OpenProject() : project(initialize(locate(repo, ""), {}).project) {}

TaskId OpenProject::create(const std::string& name, const Card& card) {
  return register_task(project, {.name = name, .card = card}, Exclusions::Adopt, Titles::StayDue).task.id;
}

Settlement OpenProject::request(EventKind kind, TaskId task, const Fields& payload) {
  return settle(project, {.requests = {submit(project, {kind, task, payload}, "", "").entry}});
}

TaskId OpenProject::start_task(const Card& card) {
  const auto id = create("A task", card);
  request(EventKind::RunIsolated, id);
  return id;
}

}  // namespace control_room::test
