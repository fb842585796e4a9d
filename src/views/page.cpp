#include "control_room/views/page.hpp"

#include <algorithm>
#include <utility>

#include "control_room/sys/text.hpp"

namespace control_room {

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

void add_labeled(std::vector<Row>& rows, const std::string& label, const std::string& text, Colour colour) {
  if (!text.empty()) rows.push_back({{label, Colour::Dim}, {text, colour}});
}

void Page::exact(std::string_view text, Colour (*colour_of)(std::string_view line)) {
  if (!screen_.terminal) {
    text_ += text;
    return;
  }
  for (auto each : sys::split(text, '\n')) {
    if (each.ends_with('\r')) each.remove_suffix(1);
    line(each, colour_of == nullptr ? Colour::Plain : colour_of(each));
  }
}

void Page::fragment(std::string_view text) { text_ += sys::printable(text, sys::Layout::Lines); }

void Page::join_lines() {
  std::vector<std::string> sentences;
  for (const auto each : sys::split(text_, '\n'))
    sentences.push_back(std::string(each) + (each.ends_with('.') ? "" : "."));
  text_ = sys::join(sentences, " ");
}

Row headings(std::initializer_list<const char*> labels) {
  Row row;
  for (const char* label : labels) row.push_back({label, Colour::Dim});
  return row;
}

}  // namespace control_room
