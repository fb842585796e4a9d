#include "page.hpp"

#include <algorithm>
#include <utility>

#include "control_room/sys/text.hpp"

namespace control_room::cli {

std::string Page::paint(const std::string& text, Colour colour) const {
  if (!screen_.colour || colour == Colour::Plain || text.empty()) return text;
  return "\x1b[" + std::to_string(static_cast<int>(colour)) + "m" + text + "\x1b[0m";
}

void Page::line(std::string_view text, Colour colour) {
  text_ += paint(sys::printable(text, sys::Layout::Lines), colour) + "\n";
}

void Page::table(const std::vector<Row>& rows) {
  constexpr std::size_t gap = 2;
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], sys::display_width(sys::printable(row[column].text)));
    }
  }
  for (const auto& row : rows) {
    std::size_t owed = 0;  // padding is written only when something follows it
    for (std::size_t column = 0; column < row.size(); ++column) {
      const auto shown = sys::printable(row[column].text);
      if (!shown.empty()) text_.append(std::exchange(owed, 0), ' ').append(paint(shown, row[column].colour));
      owed += widths[column] - sys::display_width(shown) + gap;
    }
    text_ += '\n';
  }
}

std::string list_of(const Json& strings) {
  return strings.is_array() ? sys::abbreviate_list(strings.get<std::vector<std::string>>()) : "";
}

}  // namespace control_room::cli
