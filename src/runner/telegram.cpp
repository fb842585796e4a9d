// The bot's loop: a long poll for updates, beside the sending of what is due. An outage only makes both wait.
#include <deque>
#include <thread>

#include "bot_api.hpp"
#include "bot_orders.hpp"
#include "control_room/engine/notices.hpp"
#include "control_room/runner/entry_points.hpp"
#include "control_room/sys/lock.hpp"

namespace control_room::runner {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto tick = 200ms;

class Backoff {
 public:
  [[nodiscard]] bool is_over() const { return Clock::now() >= until_; }
  void hold(std::chrono::seconds pause) { until_ = Clock::now() + pause; }
  void succeed() { pause_ = {}; }
  // True for the first failure in a row.
  bool fail(const BotAnswer& answer) {
    const bool first = pause_ == 0s;
    pause_ = std::clamp<std::chrono::seconds>(2 * pause_, 1s, 60s);
    hold(answer.retry_after > 0s ? answer.retry_after : pause_);
    return first;
  }

 private:
  Clock::time_point until_;
  std::chrono::seconds pause_{};
};

class Bot {
 public:
  explicit Bot(const commands::Invocation& call)
      : call_(call), project_(commands::open_project(call, engine::Access::Write)) {}

  [[noreturn]] void run() {
    // Telegram allows a bot one poller, so a second runner's stands by.
    std::optional<sys::FileLock> lock;
    while (!(lock = sys::FileLock::acquire(project_.state_folder() / "telegram.lock", {})))
      std::this_thread::sleep_for(1s);
    while (true) {
      send_what_is_due();
      listen();
    }
  }

 private:
  std::vector<std::string> users() {
    return list_setting(project_.store().load_settings(), "telegram.users");
  }

  void send_what_is_due() {
    if (!sending_.is_over()) return;
    for (; !replies_.empty(); replies_.pop_front()) {
      if (!send(replies_.front().first, replies_.front().second)) return;
    }
    const auto last = project_.store().stints().last_sequence();
    if (last == told_) return;
    for (const auto& user : users()) {
      const auto channel = "telegram:" + user;
      for (Json notice;
           !(notice = engine::find_notice(project_, engine::load_cursor(project_, channel))).is_null();) {
        if (!send(user, message_for_notice(project_, notice))) return;
        engine::save_cursor(project_, channel, notice.at("sequence").get<std::int64_t>());
      }
    }
    told_ = last;
  }

  // False if it must be tried again. A user's private chat has the user's own ID.
  bool send(const std::string& user, Json message) {
    message["chat_id"] = parse_positive(user).value();
    const auto answer = api_.call("sendMessage", message);
    if (answer.is_final)
      call_.narrate("User " + user + " cannot be written to, and misses a message: " + answer.problem);
    if (answer.problem.empty() || answer.is_final) {
      sending_.succeed();
      return true;
    }
    if (sending_.fail(answer)) call_.narrate("Messages are delayed: " + answer.problem);
    return false;
  }

  void listen() {
    if (!poll_ && !polling_.is_over()) return std::this_thread::sleep_for(tick);
    if (!poll_) {
      Json parameters{{"timeout", BotApi::poll_time.count()},
                      {"allowed_updates", Json::array({"message", "callback_query"})}};
      if (const auto offset = load_offset()) parameters["offset"] = *offset;
      poll_.emplace(api_, "getUpdates", parameters);
      polling_.hold(1s);  // in case something between us and Telegram answers at once
    }
    const auto answer = poll_->wait(tick);
    if (!answer) return;
    poll_.reset();
    if (!answer->problem.empty()) {
      if (polling_.fail(*answer))
        call_.narrate("Cannot hear from Telegram, and will keep trying: " + answer->problem);
      return;
    }
    polling_.succeed();
    for (const auto& update : answer->result) {
      if (!member(update, "update_id").is_number_integer()) continue;
      obey(update);
      project_.store().save_document(
          store::whole_project, offset_document(),
          {{"offset", update.at("update_id").get<std::int64_t>() + 1}, {"at", sys::to_stored(sys::now())}});
      polling_.hold(0s);
    }
  }

  [[nodiscard]] std::string offset_document() const { return "telegram-offset-" + api_.bot_id(); }

  // Telegram keeps an update for a day, and after a silent week numbers them afresh, perhaps lower.
  std::optional<std::int64_t> load_offset() {
    const auto stored = project_.store().load_document(store::whole_project, offset_document());
    if (stored.is_null() || sys::now() - sys::from_stored(stored.at("at").get<std::int64_t>()) > 48h)
      return std::nullopt;
    return stored.at("offset").get<std::int64_t>();
  }

  void obey(const Json& update) {
    const auto& query = member(update, "callback_query");
    const auto& message = member(update, "message");
    const auto user = to_text(member(member(query.is_null() ? message : query, "from"), "id"));
    if (const auto allowed = users(); std::find(allowed.begin(), allowed.end(), user) == allowed.end())
      return call_.narrate("Ignored user " + user + ", who is not in the setting telegram.users.");

    const auto key = "telegram-" + api_.bot_id() + "-" + to_text(update.at("update_id"));
    const auto press = Press::parse(text_at(query, "data"));
    // This only stops the button's spinner, so its failure does not matter.
    if (!query.is_null())
      std::ignore = api_.call("answerCallbackQuery", {{"callback_query_id", member(query, "id")}});
    if (!press && message.is_null()) return;
    try {
      project_.reload();
      for (auto& reply : press ? obey_press(project_, *press, key) : obey_message(project_, message, key))
        replies_.emplace_back(user, std::move(reply));
    } catch (const std::exception& failure) {
      // Or the same update would come again, and fail again, for a day.
      replies_.emplace_back(user, plain_message(Error::from(failure).message_and_hint()));
    }
  }

  const commands::Invocation& call_;
  BotApi api_;
  engine::Project project_;
  std::optional<BotApi::Call> poll_;
  Backoff polling_;
  Backoff sending_;
  std::deque<std::pair<std::string, Json>> replies_;
  std::int64_t told_ = -1;
};

}  // namespace

commands::Reply telegram(const commands::Invocation& call) { Bot(call).run(); }

}  // namespace control_room::runner
