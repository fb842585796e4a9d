#include <algorithm>

#include "control_room/protocol/shapes.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room {

namespace {

// Fills an object in order, without the search for each key. If the object has been filled before, its keys
// are used again. That saves most of the cost of a long queue.
class ObjectFiller {
 public:
  explicit ObjectFiller(Json& json)
      : members_((json.is_object() ? json : json = Json::object()).get_ref<Json::object_t&>()) {}
  ObjectFiller(const ObjectFiller&) = delete;
  ObjectFiller& operator=(const ObjectFiller&) = delete;
  ~ObjectFiller() { drop_rest(); }

  Json& next(std::string_view key) {
    if (filled_ == members_.size() || members_.Container::operator[](filled_).first != key) {
      drop_rest();
      members_.Container::emplace_back(key, nullptr);
    }
    return members_.Container::operator[](filled_++).second;
  }

 private:
  void drop_rest() {
    while (members_.size() > filled_) members_.pop_back();
  }

  Json::object_t& members_;
  std::size_t filled_ = 0;
};

// Neighbours in a queue mostly have the same actions.
void assign_texts(Json& json, const std::vector<std::string_view>& texts) {
  const auto is_same = [](const Json& each, std::string_view text) {
    return each.get_ref<const std::string&>() == text;
  };
  if (!json.is_array() || !std::equal(json.begin(), json.end(), texts.begin(), texts.end(), is_same))
    json = texts;
}

}  // namespace

void to_json(Json& json, const Wait& wait) {
  json = Json::object();
  json.get_ref<Json::object_t&>().reserve(3);
  json["reason"] = wait.reason;
  json["text"] = wait.text;
  if (!wait.tasks.empty()) json["taskIds"] = wait.tasks;
}

void to_json(Json& json, const TaskView& task) {
  ObjectFiller filler(json);
  json.get_ref<Json::object_t&>().reserve(28);
  const auto add = [&](std::string_view key, Json value) { filler.next(key) = std::move(value); };
  add("taskId", task.id);
  add("number", task.id.number);
  add("semanticName", task.name);
  add("threadId", or_null(task.thread_id));
  add("state", task.state);
  add("blockedFromState", task.state == TaskState::Blocked ? task.prior_state : std::nullopt);
  add("blockedReason", or_null(task.blocked_reason));
  add("awaitingUser", task.awaiting_user);
  add("title", title_of(task));
  add("queuePosition", or_null(task.queue_position));
  add("queuedPosition", or_null(task.queued_position));
  add("dependencies", task.dependencies);
  add("waitingOn", or_null(task.waiting_on()));
  add("waits", task.waits);
  assign_texts(filler.next("actions"), task.actions);
  add("baseCommit", or_null(task.base_commit));
  add("branchName", task.has_workspace ? Json(worker_branch(task.id).name) : Json());
  add("workspaceMode", task.is_isolated() ? "isolated" : "shared");
  add("worktreePath", task.is_isolated() ? or_null(task.workspace) : Json());
  add("workspacePath", or_null(task.workspace));
  add("approvedCommit", or_null(task.approved_commit));
  add("committedCommit", or_null(task.landed_commit));
  if (!task.agent.empty()) add("agent", task.agent);
  if (task.shown_revision() != 0) add("revision", task.shown_revision());
  if (task.checks) {
    auto checks = Json::array();
    for (const auto& check : task.checks->results)
      checks.push_back({{"name", check.name}, {"passed", check.passed}});
    add("checks", std::move(checks));
  }
  if (task.pending_brief != 0) add("briefPending", true);
  if (!task.stands_on.empty()) add("standsOn", task.stands_on);
  if (task.find_wait(WaitReason::Worktree) != nullptr) add("workspaceMissing", true);
}

Json task_list_json(const std::vector<TaskView>& tasks) {
  std::string text = "[";
  Json each;
  for (const auto& task : tasks) {
    to_json(each, task);
    text.append(text.size() == 1 ? "" : ",") += to_text(each);
  }
  return already_written(text += "]");
}

}  // namespace control_room
