#include <algorithm>
#include <map>
#include <utility>

#include "app_server.hpp"
#include "control_room/agents/turn.hpp"
#include "control_room/sys/format.hpp"

namespace control_room::agents {
namespace {

using namespace std::chrono_literals;

constexpr const char* command_request = "item/commandExecution/requestApproval";
constexpr const char* files_request = "item/fileChange/requestApproval";

std::string describe_patch(const Json& item, bool with_lines) {
  std::string text;
  for (const auto& change : member(item, "changes")) {
    const auto& kind = member(change, "kind");
    const auto target = text_at(kind, "move_path");
    text += sys::format("{} {}{}\n", text_at(kind, "type"), text_at(change, "path"),
                        target.empty() ? "" : " -> " + target);
    if (with_lines) text += text_at(change, "diff") + "\n";
  }
  return text;
}

// A turn's `codexErrorInfo` is a name, or an object with one member that may have an HTTP status.
bool is_outage(const Json& error) {
  const auto& info = member(error, "codexErrorInfo");
  // Codex 0.177 has no name for this one.
  if (text_at(error, "message").starts_with("stream disconnected before completion")) return true;
  constexpr std::array names{"usageLimitExceeded",
                             "apiKeySpendLimitExceeded",
                             "projectSpendLimitExceeded",
                             "organizationSpendLimitExceeded",
                             "rateLimitExceeded",
                             "flexUnavailable",
                             "serverOverloaded",
                             "internalServerError",
                             "unauthorized"};
  if (info.is_string()) return std::find(names.begin(), names.end(), info.get<std::string>()) != names.end();
  if (!info.is_object() || info.empty() || !info.front().contains("httpStatusCode")) return false;
  // Any other refusal is about what this task sent.
  const auto& status = info.front().at("httpStatusCode");
  return !status.is_number() || status < 400 || status >= 500 || status == 401 || status == 403 ||
         status == 408 || status == 429;
}

// When the last of the limits that are used up starts again.
std::optional<sys::Time> find_reset_time(const Json& limits) {
  std::optional<sys::Time> latest;
  for (const char* name : {"primary", "secondary"}) {
    const auto& window = member(limits, name);
    if (member(window, "usedPercent") >= 100 && member(window, "resetsAt").is_number())
      latest = std::max(latest.value_or(sys::Time()),
                        sys::Time(std::chrono::seconds(window.at("resetsAt").get<std::int64_t>())));
  }
  return latest;
}

class CodexTurn {
 public:
  CodexTurn(const Assignment& assignment, Supervisor& supervisor)
      : assignment_(assignment),
        supervisor_(supervisor),
        server_({.folder = assignment.folder,
                 .environment = assignment.environment,
                 .child_guard = assignment.child_guard}) {}

  std::optional<std::string> run() {
    open_thread();
    Json start{{"threadId", thread_}};
    start["input"].push_back({{"type", "text"}, {"text", assignment_.prompt}});
    const auto turn = text_at(member(server_.require("turn/start", start), "turn"), "id");

    while (ending_.is_null() && supervisor_.may_go_on()) {
      if (const auto message = server_.next_message(100ms); !message.is_null()) receive(message);
      pass_on_decision();
    }
    server_.stop(thread_, ending_.is_null() ? turn : "");

    if (ending_.is_null()) return std::nullopt;
    if (member(ending_, "status") == "completed") return report_;
    const auto& error = member(ending_, "error");
    if (is_outage(error)) throw Outage(text_at(error, "message"), resets_at_);
    throw Error(
        ErrorCode::AgentFailed,
        sys::format("Codex's turn ended as {}. {}", text_at(ending_, "status"), text_at(error, "message")),
        "");
  }

 private:
  void open_thread() {
    // The user's own defaults may be wider than a run that nobody watches should have.
    Json settings{{"cwd", assignment_.folder.string()},
                  {"sandbox", assignment_.is_reviewer ? "read-only" : "workspace-write"},
                  {"approvalPolicy", assignment_.is_reviewer ? "never" : "on-request"},
                  {"approvalsReviewer", "user"}};
    auto opened = assignment_.thread.empty() ? std::nullopt : continue_thread(settings);
    settings["ephemeral"] = assignment_.is_reviewer;
    thread_ = text_at(member(opened ? *opened : server_.require("thread/start", settings), "thread"), "id");
    if (thread_ == assignment_.thread) return;
    supervisor_.bind(thread_);
    if (!assignment_.title.empty())
      server_.call("thread/name/set", {{"threadId", thread_}, {"name", assignment_.title}});
  }

  // A thread has one writer. If the user has it open, a fork of it keeps the conversation.
  std::optional<Json> continue_thread(Json settings) {
    settings.update({{"threadId", assignment_.thread}, {"excludeTurns", true}});
    for (const char* method : {"thread/resume", "thread/fork"}) {
      try {
        return server_.require(method, settings);
      } catch (const Error& refusal) {
        if (refusal.code() != ErrorCode::CodexRefused) throw;
        supervisor_.log(std::string(refusal.what()) + "\n");
      }
    }
    return std::nullopt;
  }

  void receive(const Json& message) {
    const auto method = text_at(message, "method");
    const auto& details = member(message, "params");
    if (method == command_request || method == files_request) return requests_.push_back(message);
    if (message.contains("id")) return server_.refuse(message);

    const bool is_ours = member(details, "threadId") == thread_;  // and not a subagent's
    if (method == "item/started") begin_item(member(details, "item"));
    if (method == "item/completed") end_item(member(details, "item"), is_ours);
    if (method == "serverRequest/resolved") withdraw(member(details, "requestId"));
    if (method == "error") supervisor_.log("error: " + text_at(member(details, "error"), "message") + "\n");
    if (method == "account/rateLimits/updated") resets_at_ = find_reset_time(member(details, "rateLimits"));
    if (method == "turn/completed" && is_ours) ending_ = member(details, "turn");
  }

  void begin_item(const Json& item) {
    const auto type = text_at(item, "type");
    if (type == "commandExecution") supervisor_.note_command(text_at(item, "command"));
    // A request to change files does not say how; the item that it names does.
    if (type == "fileChange") patches_[text_at(item, "id")] = describe_patch(item, true);
  }

  void end_item(const Json& item, bool is_ours) {
    const auto type = text_at(item, "type");
    const auto status = text_at(item, "status");
    auto text = type == "agentMessage" ? text_at(item, "text") : text_at(item, "aggregatedOutput");
    if (type == "agentMessage" && is_ours) report_ = text;
    if (type == "fileChange") text = describe_patch(item, false);
    patches_.erase(text_at(item, "id"));
    if (!text.empty()) supervisor_.log(text.ends_with('\n') ? text : text + "\n");
    if (status == "failed" || status == "declined") supervisor_.log("(" + status + ")\n");
  }

  PermissionRequest describe(const Json& request) {
    const auto& details = member(request, "params");
    PermissionRequest described{PermissionKind::Command, text_at(details, "command"), text_at(details, "cwd"),
                                text_at(details, "reason")};
    if (member(request, "method") == files_request) {
      described.kind = PermissionKind::Files;
      described.text = patches_[text_at(details, "itemId")];
    }
    // Whatever else an acceptance would grant must be seen too.
    for (const char* key : {"grantRoot", "networkApprovalContext", "additionalPermissions"}) {
      if (const auto& grant = member(details, key); !grant.is_null())
        described.text += sys::format("\n{}: {}", key, to_text(grant));
    }
    return described;
  }

  void pass_on_decision() {
    if (requests_.empty()) return;
    if (!std::exchange(has_asked_, true)) supervisor_.ask(describe(requests_.front()));
    const auto allowed = supervisor_.decision();
    if (!allowed) return;
    server_.answer(requests_.front(), {{"decision", *allowed ? "accept" : "decline"}});
    withdraw(Json(requests_.front().at("id")));
  }

  void withdraw(const Json& id) {
    if (!requests_.empty() && requests_.front().at("id") == id && std::exchange(has_asked_, false))
      supervisor_.close_request();
    std::erase_if(requests_, [&](const Json& request) { return request.at("id") == id; });
  }

  const Assignment& assignment_;
  Supervisor& supervisor_;
  AppServer server_;
  std::string thread_;
  std::string report_;
  Json ending_;
  std::optional<sys::Time> resets_at_;
  std::deque<Json> requests_;
  bool has_asked_ = false;  // about the first of them
  std::map<std::string, std::string> patches_;
};

}  // namespace

std::optional<std::string> run_codex(const Assignment& assignment, Supervisor& supervisor) {
  return CodexTurn(assignment, supervisor).run();
}

}  // namespace control_room::agents
