#include "control_room/sys/json.hpp"

#include <nlohmann/json.hpp>

#include "control_room/sys/format.hpp"

namespace control_room {

std::string to_text(const Json& value) {
  std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (text.find('\xC2') == std::string::npos) return text;

  // JSON allows U+0080 to U+009F as they are, but a terminal reads them as escape sequences.
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\xC2' && static_cast<unsigned char>(text[at + 1]) < 0xA0) {
      safe += sys::format("\\u{:04x}", static_cast<unsigned char>(text[++at]));
    } else {
      safe += text[at];
    }
  }
  return safe;
}

Json parse_json(std::string_view text) { return Json::parse(text); }

Json parse_json_or_discard(std::string_view text) { return Json::parse(text, nullptr, false); }

std::string text_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

const Json& member(const Json& object, const char* key) {
  static const Json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

}  // namespace control_room
