#include "command_line.hpp"

#include <algorithm>
#include <charconv>

#include "control_room/sys/json_fields.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::board {
namespace {

Error misuse(const Command& command, const std::string& key, const char* problem) {
  return {ErrorCode::Usage, "'" + sys::echo(key) + "' " + problem + ".",
          "GET /api/commands gives the options of `" + std::string(command.name) + "`."};
}

std::string decode(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto digits = text.substr(at + 1, 2);
    const char* end = digits.data() + digits.size();
    if (unsigned char byte = 0;
        text[at] == '%' && digits.size() == 2 && std::from_chars(digits.data(), end, byte, 16).ptr == end) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += text[at] == '+' ? ' ' : text[at];
    }
  }
  return decoded;
}

std::string plain_name(std::string_view name) {
  auto plain = sys::ascii_lower(name);
  std::erase(plain, '-');
  return plain;
}

const Option& require_option(const Command& command, const std::string& key) {
  // From the end, so that `task` means --task, which unlike TASK needs no argument before it.
  const auto found =
      std::find_if(command.options.rbegin(), command.options.rend(),
                   [&](const Option& option) { return plain_name(option.name) == plain_name(key); });
  if (found == command.options.rend()) throw misuse(command, key, "is not an option of this command");
  return *found;
}

std::string require_text(const Command& command, const std::string& key, const Json& value) {
  if (!value.is_string() && !value.is_number_integer())
    throw misuse(command, key, "must be text or a whole number");
  auto text = value.is_string() ? value.get<std::string>() : to_text(value);
  if (text.find('\0') != std::string::npos) throw misuse(command, key, "holds a NUL character");
  return text;
}

// A query spells it as text, or with no value at all.
bool require_flag(const Command& command, const std::string& key, const Json& value) {
  const auto text = value.is_string() ? value.get<std::string>() : to_text(value);
  if (text == "false" || text == "0") return false;
  if (text == "true" || text == "1" || text.empty()) return true;
  throw misuse(command, key, "must be true or false");
}

}  // namespace

Json parse_query(std::string_view query) {
  auto parameters = Json::object();
  for (const auto parameter : sys::split(query, '&')) {
    const auto equals = parameter.find('=');
    if (parameter.empty()) continue;
    parameters[decode(parameter.substr(0, equals))] =
        equals == std::string_view::npos ? Json(true) : Json(decode(parameter.substr(equals + 1)));
  }
  return parameters;
}

std::vector<std::string> to_words(const Command& command, const Json& options) {
  std::vector<std::string> words{std::string(command.name), "--json"};
  std::map<const Option*, std::string> arguments;  // in the table's order
  for (const auto& [key, value] : options.items()) {
    const auto& option = require_option(command, key);
    if (value.is_null()) continue;
    if (option.value.empty()) {
      if (require_flag(command, key, value)) words.emplace_back(option.name);
    } else if (option.is_argument()) {
      arguments[&option] = require_text(command, key, value);
    } else {
      const bool is_list = option.repeats && value.is_array();
      for (const auto& each : is_list ? value : Json::array({value}))
        words.push_back(std::string(option.name) + "=" + require_text(command, key, each));
    }
  }
  if (!arguments.empty()) words.emplace_back("--");
  for (auto& [option, text] : arguments) words.push_back(std::move(text));
  return words;
}

}  // namespace control_room::board
