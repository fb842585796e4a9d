// The bot's loop: a long poll for updates, beside the sending of what is due. An outage only makes both wait.
#include <deque>
#include <thread>

#include "bot_orders.hpp"
#include "control_room/dispatch/command.hpp"
#include "control_room/notify/channels.hpp"
#include "control_room/records/delivery_records.hpp"

namespace control_room::telegram {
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
  explicit Bot(const Invocation& call) : call_(call), project_(open_project(call, Access::Write)) {}

  [[noreturn]] void run() {
    // Telegram allows a bot one poller, so a second runner's stands by.
    std::optional<sys::FileLock> lock;
    while (!(lock = sys::FileLock::acquire(project_.state_folder() / "telegram.lock", {})))
      std::this_thread::sleep_for(1s);
    while (true) {
      send_pending();
      listen();
    }
  }

 private:
  std::vector<std::string> users() { return list_setting(project_.load_settings(), "telegram.users"); }

  void send_pending() {
    if (!sending_.is_over()) return;
    for (; !replies_.empty(); replies_.pop_front()) {
      if (!send(replies_.front().first, replies_.front().second)) return;
    }
    const auto last = last_state_change(project_);
    if (last == told_) return;
    for (const auto& user : users()) {
      const auto cursor = telegram_channel(user);
      for (NoticeReader notices(project_, load_cursor(project_, cursor));
           const auto notice = notices.next();) {
        if (!send(user, message_for_notice(project_, *notice))) return;
        save_cursor(project_, cursor, notice->sequence);
      }
    }
    told_ = last;
  }

  // False if it must be tried again.
  bool send(const std::string& user, const BotMessage& message) {
    const auto answer = api_.send(user, message);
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
      poll_.emplace(api_, load_offset());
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
    for (const auto& update : answer->updates) {
      obey(update);
      save_bot_offset(project_, api_.bot_id(), {update.id + 1, sys::now()});
      polling_.hold(0s);
    }
  }

  // Telegram keeps an update for a day, and after a silent week numbers them afresh, perhaps lower.
  std::optional<std::int64_t> load_offset() {
    const auto offset = find_bot_offset(project_, api_.bot_id());
    return offset && sys::now() - offset->saved_at <= 48h ? std::optional(offset->next_update) : std::nullopt;
  }

  void obey(const Update& update) {
    const auto& user = update.user;
    if (const auto allowed = users(); std::find(allowed.begin(), allowed.end(), user) == allowed.end())
      return call_.narrate("Ignored user " + user + ", who is not in the setting telegram.users.");

    const auto key = "telegram-" + api_.bot_id() + "-" + std::to_string(update.id);
    const auto press = Press::parse(update.press_data);
    if (update.press_id) api_.acknowledge_press(*update.press_id);
    if (!press && !update.text) return;
    try {
      project_.reload();
      for (auto& reply : press ? obey_press(project_, *press, key) : obey_message(project_, update, key))
        replies_.emplace_back(user, std::move(reply));
    } catch (const std::exception& failure) {
      // Or the same update would come again, and fail again, for a day.
      replies_.emplace_back(user, plain_message(Error::from(failure).message_and_hint()));
    }
  }

  const Invocation& call_;
  BotApi api_;
  Project project_;
  std::optional<BotApi::Call> poll_;
  Backoff polling_;
  Backoff sending_;
  std::deque<std::pair<std::string, BotMessage>> replies_;
  std::int64_t told_ = -1;
};

}  // namespace

}  // namespace control_room::telegram

namespace control_room::telegram_command {

Command define() {
  return {.name = "telegram",
          .group = Group::Unattended,
          .permission = for_terminal,
          .summary = "Run the Telegram bot without `work`",
          .examples = {"telegram"},
          .run = [](const Invocation& call) -> Reply { telegram::Bot(call).run(); },
          .runs_until_stopped = true};
}

}  // namespace control_room::telegram_command
