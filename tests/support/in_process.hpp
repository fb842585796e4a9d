// For tests that call the layers directly, with a real repository and database but without the binary.
#pragma once

#include "control_room/git/repository.hpp"
#include "control_room/project/project.hpp"
#include "control_room/settlement/settlement.hpp"
#include "support/sandbox.hpp"

namespace control_room::test {

// A sandbox whose environment this process has, for as long as it lives.
class OwnSandbox : public Sandbox {
 public:
  explicit OwnSandbox(Start start = Start::Repository);
  OwnSandbox(const OwnSandbox&) = delete;
  OwnSandbox& operator=(const OwnSandbox&) = delete;
  ~OwnSandbox();

 private:
  sys::Environment saved_;
};

// A repository that is open for changing.
struct OpenRepository : OwnSandbox {
  OpenRepository();

  ObjectId head_tree();
  // HEAD's tree with these files' texts replaced. An empty text deletes the file.
  ObjectId tree_with(const std::map<std::string, std::string>& files);

  git::Checkout checkout;
  sys::FileLock lock;
  git::Repository repository;
};

struct OpenProject : OwnSandbox {
  OpenProject();

  TaskId create(const std::string& name = "A task", const Card& card = {});
  // Submits the request and settles, as an everyday command does.
  Settlement request(EventKind kind, TaskId task, const Fields& payload = {});
  // A new task, running in a worktree.
  TaskId start_task(const Card& card = {});
  Task load(TaskId id) { return project.require_task(id); }

  Project project;
};

}  // namespace control_room::test
