#include "control_room/sys/json.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "control_room/sys/format.hpp"

namespace control_room {
namespace {

std::string write_json(const Json& value) {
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

bool is_already_written(const Json& value) { return value.is_binary(); }

}  // namespace

std::string to_text(const Json& value) {
  if (!value.is_object() || std::none_of(value.begin(), value.end(), is_already_written))
    return write_json(value);
  std::string text;
  for (const auto& [key, each] : value.get_ref<const Json::object_t&>()) {
    text += (text.empty() ? "{" : ",") + write_json(key) + ":";
    if (is_already_written(each)) {
      text.append(reinterpret_cast<const char*>(each.get_binary().data()), each.get_binary().size());
    } else {
      text += write_json(each);
    }
  }
  return text += "}";
}

Json already_written(std::string_view text) {
  return Json::binary(Json::binary_t::container_type(text.begin(), text.end()));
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
