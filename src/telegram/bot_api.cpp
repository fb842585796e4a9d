#include "bot_api.hpp"

#include <algorithm>
#include <tuple>

#include "control_room/domain/ids.hpp"
#include "control_room/project/secrets.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/json_fields.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::telegram {
namespace {

using namespace std::chrono_literals;

// As curl's configuration files spell a string.
std::string quoted(std::string_view text) {
  std::string spelled = "\"";
  for (const char letter : text) spelled.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
  return spelled + "\"";
}

Json poll_parameters(std::optional<std::int64_t> offset) {
  Json parameters{{"timeout", BotApi::poll_time.count()},
                  {"allowed_updates", Json::array({"message", "callback_query"})}};
  if (offset) parameters["offset"] = *offset;
  return parameters;
}

std::vector<Update> read_updates(const Json& result) {
  std::vector<Update> updates;
  if (!result.is_array()) return updates;
  for (const auto& each : result) {
    if (!member(each, "update_id").is_number_integer()) continue;
    const auto& query = member(each, "callback_query");
    const auto& message = member(each, "message");
    const auto& original = member(message, "reply_to_message");
    Update update{.id = each.at("update_id").get<std::int64_t>(),
                  .user = to_text(member(member(query.is_null() ? message : query, "from"), "id")),
                  .press_data = text_at(query, "data")};
    if (!message.is_null()) update.text = text_at(message, "text");
    if (member(member(original, "from"), "is_bot") == true) update.replies_to = text_at(original, "text");
    if (!query.is_null()) update.press_id = text_at(query, "id");
    updates.push_back(std::move(update));
  }
  return updates;
}

}  // namespace

BotApi::BotApi()
    : token_(sys::trim(find_secret(telegram_token_variable).value_or(""))),
      address_(sys::find_variable("CONTROL_ROOM_TELEGRAM_API").value_or("https://api.telegram.org")) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == ':' || letter == '-' || letter == '_';
  };
  if (token_.find(':') == std::string::npos || !std::all_of(token_.begin(), token_.end(), is_allowed)) {
    throw Error(ErrorCode::NoToken, "CONTROL_ROOM_TELEGRAM_TOKEN is not set to a bot's token.",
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
          .input = sys::format("url = {}\ndata-binary = {}\n",
                               telegram::quoted(address_ + "/bot" + token_ + "/" + method),
                               telegram::quoted(to_text(parameters)))};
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

BotApi::Call::Call(const BotApi& api, std::optional<std::int64_t> offset)
    : Call(api, "getUpdates", poll_parameters(offset)) {}

std::optional<BotAnswer> BotApi::Call::wait(std::chrono::milliseconds patience) {
  const auto more = curl_.read(patience);
  output_.out += more.out;
  output_.err += more.err;
  if (!curl_.status()) return std::nullopt;

  const auto body = parse_json_or_discard(output_.out);
  if (member(body, "ok") == true) return BotAnswer{read_updates(member(body, "result"))};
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

BotAnswer BotApi::send(const std::string& user, const BotMessage& message) const {
  // A preview would have Telegram fetch any address that an agent cared to write.
  Json parameters{{"chat_id", parse_positive(user).value()},
                  {"text", message.text},
                  {"link_preview_options", {{"is_disabled", true}}}};
  for (const auto& [label, data] : message.buttons)
    parameters["reply_markup"]["inline_keyboard"][0].push_back({{"text", label}, {"callback_data", data}});
  return call("sendMessage", parameters);
}

void BotApi::acknowledge_press(const std::string& press_id) const {
  std::ignore = call("answerCallbackQuery", {{"callback_query_id", press_id}});
}

}  // namespace control_room::telegram
