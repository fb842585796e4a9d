#include "control_room/agents/codex_client.hpp"

#include <algorithm>
#include <set>

#include "app_server.hpp"

namespace control_room::agents {
namespace {

// A repository nested in this one has threads of its own.
bool belongs_to(const git::Checkout& primary, const fs::path& folder) {
  std::error_code gone;
  const auto real = fs::weakly_canonical(folder, gone);
  if (!sys::is_within(real, primary.folder)) return false;
  const auto checkout = git::find_enclosing_checkout(real);
  const auto owner = checkout ? git::find_primary_checkout(*checkout) : std::nullopt;
  return owner && owner->folder == primary.folder;
}

// A list leaves `parentThreadId` empty where it has not read the thread's own file.
std::string find_parent(AppServer& server, const Json& listed) {
  const auto& source = member(listed, "source");
  if (!source.contains("subAgent")) return "";
  auto parent = text_at(member(member(source, "subAgent"), "thread_spawn"), "parent_thread_id");
  if (parent.empty()) {
    const auto read = server.call("thread/read", {{"threadId", listed.at("id")}}).value_or(Json());
    parent = text_at(member(read, "thread"), "parentThreadId");
  }
  return parent.empty() ? "unknown" : parent;
}

std::string text_of(const Json& user_message) {
  std::string text;
  for (const auto& part : member(user_message, "content")) text += text_at(part, "text");
  return text;
}

Thread read_thread(AppServer& server, const Json& listed, bool archived) {
  const auto name = text_at(listed, "name");
  return {text_at(listed, "id"), find_parent(server, listed),
          name.empty() ? text_at(listed, "preview") : name,
          sys::Time(std::chrono::seconds(listed.value("updatedAt", std::int64_t{0}))), archived};
}

}  // namespace

CodexClient::CodexClient() : server_(std::make_unique<AppServer>()) {}
CodexClient::~CodexClient() = default;

std::vector<Thread> CodexClient::list_threads(const git::Checkout& primary) {
  // Codex's own filter by folder is exact, so it would miss a thread begun in a subfolder.
  const Json query{
      {"limit", 100},
      {"modelProviders", Json::array()},
      {"sourceKinds", Json::array({"cli", "vscode", "exec", "appServer", "subAgent", "unknown"})}};
  std::vector<Thread> threads;
  std::set<std::string> seen;
  for (const bool archived : {false, true}) {
    auto page = query;
    page["archived"] = archived;
    do {
      const auto answer = server_->require("thread/list", page);
      for (const auto& listed : member(answer, "data")) {
        if (belongs_to(primary, text_at(listed, "cwd")) && seen.insert(text_at(listed, "id")).second)
          threads.push_back(read_thread(*server_, listed, archived));
      }
      page["cursor"] = member(answer, "nextCursor");
    } while (!page.at("cursor").is_null());
  }
  std::stable_sort(threads.begin(), threads.end(),
                   [](const Thread& left, const Thread& right) { return left.updated > right.updated; });
  return threads;
}

LatestTurn CodexClient::read_latest_turn(const std::string& thread) {
  const auto page = server_->call("thread/turns/list", {{"threadId", thread}, {"limit", 1}}).value_or(Json());
  if (member(page, "data").empty()) return {};
  const auto& turn = page.at("data").front();
  LatestTurn latest{.outcome = member(turn, "status") == "inProgress" ? "running" : text_at(turn, "status")};
  for (const auto& item : member(turn, "items")) {
    if (member(item, "type") == "agentMessage") latest.result = text_at(item, "text");
    if (member(item, "type") == "userMessage") latest.request = text_of(item);
  }
  return latest;
}

std::vector<std::string> CodexClient::read_user_messages(const std::string& thread) {
  const auto page =
      server_->call("thread/turns/list", {{"threadId", thread}, {"limit", 50}, {"sortDirection", "asc"}})
          .value_or(Json());
  std::vector<std::string> messages;
  for (const auto& turn : member(page, "data")) {
    for (const auto& item : member(turn, "items")) {
      if (member(item, "type") == "userMessage") messages.push_back(text_of(item));
    }
  }
  return messages;
}

void CodexClient::set_title(const std::string& thread, const std::string& title) {
  server_->call("thread/name/set", {{"threadId", thread}, {"name", title}});
}

void CodexClient::stop(const std::string& thread, const std::string& turn) { server_->stop(thread, turn); }

bool CodexClient::queue_message(const std::string& thread, const std::string& id, const std::string& text) {
  Json message{{"threadId", thread}, {"clientUserMessageId", id}};
  message["input"].push_back({{"type", "text"}, {"text", text}});
  return server_->call("thread/queue/add", message).has_value();
}

void CodexClient::wake(const std::string& thread) {
  if (!server_->is_shared()) return;
  const Json which{{"threadId", thread}};
  const auto read = server_->call("thread/read", which).value_or(Json());
  const auto status = text_at(member(member(read, "thread"), "status"), "type");
  if (status == "notLoaded") server_->call("thread/resume", {{"threadId", thread}, {"excludeTurns", true}});
  if (status != "active") server_->call("thread/queue/start", which);
}

}  // namespace control_room::agents
