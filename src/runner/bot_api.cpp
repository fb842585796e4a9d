#include "bot_api.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "control_room/engine/secrets.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::runner {
namespace {

using namespace std::chrono_literals;

// As curl's configuration files spell a string.
std::string quoted(std::string_view text) {
  std::string spelled = "\"";
  for (const char letter : text) spelled.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
  return spelled + "\"";
}

}  // namespace

BotApi::BotApi()
    : token_(sys::trim(engine::find_secret(engine::telegram_token_variable).value_or(""))),
      address_(sys::find_variable("CONTROL_ROOM_TELEGRAM_API").value_or("https://api.telegram.org")) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == ':' || letter == '-' || letter == '_';
  };
  if (token_.find(':') == std::string::npos || !std::all_of(token_.begin(), token_.end(), is_allowed)) {
    throw Error("NO_TOKEN", "CONTROL_ROOM_TELEGRAM_TOKEN is not set to a bot's token.",
                "Get one from @BotFather; it looks like 123456:ABC-def.");
  }
  if (address_.ends_with('/')) address_.pop_back();
}

sys::Command BotApi::command(const std::string& method, const Json& parameters) const {
  const auto limit = method == "getUpdates" ? poll_time + 15s : 20s;
  // --disable keeps the user's .curlrc, which may turn on tracing, out of it.
  return {.arguments = {"curl", "--disable", "--silent", "--show-error", "--globoff", "--max-time",
                        std::to_string(limit.count()), "--header", "Content-Type: application/json",
                        "--header", "Expect:", "--config", "-"},
          .folder = "/",
          .input = fmt::format("url = {}\ndata-binary = {}\n",
                               runner::quoted(address_ + "/bot" + token_ + "/" + method),
                               runner::quoted(to_text(parameters)))};
}

std::string BotApi::without_token(std::string text) const {
  for (auto at = text.find(token_); at != std::string::npos; at = text.find(token_, at))
    text.replace(at, token_.size(), "TOKEN");
  return text;
}

BotApi::Call::Call(const BotApi& api, const std::string& method, const Json& parameters)
    : api_(api), curl_(api.command(method, parameters), {}) {
  curl_.close_input();
}

std::optional<BotAnswer> BotApi::Call::wait(std::chrono::milliseconds patience) {
  const auto more = curl_.read(patience);
  output_.out += more.out;
  output_.err += more.err;
  if (!curl_.status()) return std::nullopt;

  const auto body = Json::parse(output_.out, nullptr, false);
  if (member(body, "ok") == true) return BotAnswer{member(body, "result")};
  const auto code = to_text(member(body, "error_code"));
  const auto& pause = member(member(body, "parameters"), "retry_after");
  auto problem = text_at(body, "description") + std::string(sys::trim(output_.err));
  return BotAnswer{
      .problem =
          problem.empty() ? "Its answer was not the Bot API's." : api_.without_token(std::move(problem)),
      .is_final = code == "400" || code == "403",
      .retry_after = std::chrono::seconds(pause.is_number_integer() ? pause.get<std::int64_t>() : 0)};
}

BotAnswer BotApi::call(const std::string& method, const Json& parameters) const {
  for (Call pending(*this, method, parameters);;) {
    if (auto answer = pending.wait(100ms)) return std::move(*answer);
  }
}

}  // namespace control_room::runner
