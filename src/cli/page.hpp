// Building text for a person. Everything put on a page is escaped, so users' text stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "control_room/sys/json.hpp"

namespace control_room::cli {

struct Screen {
  bool terminal = false;
  bool colour = false;
};

// ANSI codes.
enum class Colour {
  Plain = 0,
  Bold = 1,
  Dim = 2,
  Red = 31,
  Green = 32,
  Yellow = 33,
  Blue = 34,
  Magenta = 35,
  Cyan = 36
};

struct Cell {
  std::string text;
  Colour colour = Colour::Plain;
};
using Row = std::vector<Cell>;

class Page {
 public:
  explicit Page(Screen screen) : screen_(screen) {}

  void line(std::string_view text, Colour colour = Colour::Plain);
  // Columns are as wide as their widest cell, measured as a terminal draws it.
  void table(const std::vector<Row>& rows);
  [[nodiscard]] std::string text() && { return std::move(text_); }

 private:
  [[nodiscard]] std::string paint(const std::string& text, Colour colour) const;

  Screen screen_;
  std::string text_;
};

// "a, b, c and 7 more", from an array of strings.
std::string list_of(const Json& strings);

}  // namespace control_room::cli
