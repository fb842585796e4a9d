#include "control_room/sys/text.hpp"

#include <algorithm>
#include <cctype>

#include <utf8proc.h>

#include "control_room/sys/format.hpp"
#include "control_room/sys/json_fields.hpp"

namespace control_room::sys {
namespace {

struct Character {
  std::optional<char32_t> value;  // nothing for a byte that is not UTF-8
  std::string_view bytes;
};

Character take_character(std::string_view& text) {
  utf8proc_int32_t value = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &value);
  const auto bytes = text.substr(0, length > 0 ? static_cast<std::size_t>(length) : 1);
  text.remove_prefix(bytes.size());
  return {length > 0 ? std::optional(static_cast<char32_t>(value)) : std::nullopt, bytes};
}

bool is_blank(char32_t character) {
  constexpr char32_t byte_order_mark = 0xFEFF;
  return (character >= '\t' && character <= '\r') || character == byte_order_mark ||
         utf8proc_category(static_cast<utf8proc_int32_t>(character)) == UTF8PROC_CATEGORY_ZS;
}

}  // namespace

std::optional<std::u32string> decode_utf8(std::string_view text) {
  std::u32string decoded;
  while (!text.empty()) {
    const auto character = take_character(text).value;
    if (!character) return std::nullopt;
    decoded += *character;
  }
  return decoded;
}

bool is_unsafe_to_show(char32_t character, Layout layout) {
  if (character == '\n' || character == '\t') return layout == Layout::OneLine;
  const bool control = character < 0x20 || (character >= 0x7F && character <= 0x9F);
  const bool separator = character == 0x2028 || character == 0x2029;
  const bool overrides =
      (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
  return control || separator || overrides;
}

std::string printable(std::string_view text, Layout layout) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const auto [value, bytes] = take_character(text);
    if (value && !is_unsafe_to_show(*value, layout)) {
      shown += bytes;
    } else if (bytes == "\n" || bytes == "\t" || bytes == "\r") {
      shown += bytes == "\n" ? "\\n" : (bytes == "\t" ? "\\t" : "\\r");
    } else {
      for (const char byte : bytes) shown += sys::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return shown;
}

std::size_t display_width(std::string_view text) {
  constexpr char32_t emoji_presentation = 0xFE0F;
  std::size_t total = 0;
  int cluster = 0;  // a terminal gives a whole cluster, such as a family emoji, at most two columns
  utf8proc_int32_t previous = 0;
  utf8proc_int32_t state = 0;
  while (!text.empty()) {
    const auto value = static_cast<utf8proc_int32_t>(take_character(text).value.value_or('?'));
    if (utf8proc_grapheme_break_stateful(previous, value, &state)) {
      total += static_cast<std::size_t>(cluster);
      cluster = 0;
    }
    cluster = std::min(2, cluster + (value == emoji_presentation ? 1 : utf8proc_charwidth(value)));
    previous = value;
  }
  return total + static_cast<std::size_t>(cluster);
}

std::string_view trim(std::string_view text) {
  const char* begin = nullptr;
  const char* end = nullptr;
  while (!text.empty()) {
    const auto [value, bytes] = take_character(text);
    if (value && is_blank(*value)) continue;
    if (begin == nullptr) begin = bytes.data();
    end = bytes.data() + bytes.size();
  }
  return {begin, static_cast<std::size_t>(end - begin)};
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string ascii_upper(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return upper;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  while (!text.empty()) {
    fields.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), fields.back().size() + 1));
  }
  return fields;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  std::string joined;
  for (const auto& item : items) {
    if (&item != items.data()) joined += separator;
    joined += item;
  }
  return joined;
}

std::string shorten(std::string text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  while (most_bytes > 0 && (static_cast<unsigned char>(text[most_bytes]) & 0xC0) == 0x80) --most_bytes;
  return text.erase(most_bytes) + "...";
}

std::string shell_quote(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return !text.empty() && std::all_of(text.begin(), text.end(), is_plain) ? std::string(text)
                                                                          : shell_quote(printable(text));
}

std::string abbreviate_list(const std::vector<std::string>& items) {
  constexpr std::size_t most = 10;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(most, items.size()); ++i) shown.push_back(printable(items[i]));
  return join(shown, ", ") + (items.size() > most ? sys::format(" and {} more", items.size() - most) : "");
}

std::string tail(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  text.remove_prefix(text.size() - most_bytes);
  while (!text.empty() && (static_cast<unsigned char>(text.front()) & 0xC0) == 0x80) text.remove_prefix(1);
  return std::string(text);
}

std::string without_styling(std::string_view text) {
  constexpr std::size_t longest_sequence = 512;
  std::string plain;
  while (!text.empty()) {
    const auto window = text.substr(0, longest_sequence);
    auto end = std::string_view::npos;
    if (window.starts_with("\x1b[")) end = window.find_first_not_of("0123456789;:<=>? ", 2);
    if (window.starts_with("\x1b]")) end = window.find_first_of("\a\\", 2);
    if (end == std::string_view::npos && text.front() != '\r') plain += text.front();
    text.remove_prefix(end == std::string_view::npos ? 1 : end + 1);
  }
  return plain;
}

std::optional<std::string> take_line(std::string& text) {
  const auto end = text.find('\n');
  if (end == std::string::npos) return std::nullopt;
  auto line = text.substr(0, end);
  text.erase(0, end + 1);
  return line;
}

std::string echo(std::string_view text) {
  constexpr std::size_t longest = 200;
  return shorten(printable(text.substr(0, 2 * longest)), longest);
}

}  // namespace control_room::sys
