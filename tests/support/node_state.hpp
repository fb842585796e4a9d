// Builds the database and the workspaces that the Node ControlRoom would have left in a sandbox.
#pragma once

#include "control_room/store/database.hpp"
#include "support/sandbox.hpp"

namespace control_room::test {

struct NodeTask {
  std::string state;
  std::string blocked_from;
  bool isolated = false;
  bool awaiting_user = false;
  int queue_position = 0;  // by default, the end of the queue if the state belongs there
};

class NodeState {
 public:
  // The sandbox must not be a project yet. Its console is the thread "console".
  explicit NodeState(const Sandbox& box, int version = 17);

  // Task N is named "Task N" and has the thread "thread-N". Returns its ID.
  std::string add(const NodeTask& task);
  // The same, with a worker branch checked out in the shared checkout or in a worktree.
  std::string add_started(const NodeTask& task);
  // An event that is still pending has no result. Event N has the key "node-N".
  void record(const std::string& id, const std::string& kind, const Json& payload, const Json& result = {});
  void record_model(const std::string& id, const std::string& approach, const std::string& action);
  void record_approval(const std::string& id, const std::string& subject);

  store::Database database;

 private:
  const Sandbox& box_;
  int tasks_ = 0;
  int events_ = 0;
};

}  // namespace control_room::test
