// Building text for a person. Everything put on a page is escaped, so users' text stays text.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "control_room/sys/colour.hpp"

namespace control_room {

struct Screen {
  bool terminal = false;
  bool colour = false;
  bool chat = false;  // a Codex chat, which shows plain text and suits few lines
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

  // A pipe gets the exact bytes, since `cd` or `git apply` may be at its other end. A terminal gets escaped
  // lines, each in the colour that `colour_of` gives it.
  void exact(std::string_view text, Colour (*colour_of)(std::string_view line) = nullptr);

  // The same, for a text that should end with a newline.
  void exact_line(const std::string& text) { exact(text.ends_with('\n') ? text : text + "\n"); }

  // Part of a stream of output, which need not end with a line.
  void fragment(std::string_view text);

  [[nodiscard]] bool is_chat() const { return screen_.chat; }

  // Turns the lines so far into the sentences of one line.
  void join_lines();

  [[nodiscard]] std::string text() && { return std::move(text_); }

 private:
  [[nodiscard]] std::string paint(const std::string& text, Colour colour) const;

  Screen screen_;
  std::string text_;
};

// A table's first row.
Row headings(std::initializer_list<const char*> labels);

// Adds a row of two cells: a dim label, and its text. Nothing is added for an empty text.
void add_labeled(std::vector<Row>& rows, const std::string& label, const std::string& text,
                 Colour colour = Colour::Plain);

}  // namespace control_room
