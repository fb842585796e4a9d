#include "control_room/views/page.hpp"

#include "support/catch.hpp"

namespace control_room::test {

TEST_CASE("A table lines up wide characters, and escapes what a terminal would obey") {
  Page page({});
  page.table({{{"日本"}, {"a"}}, {{"x"}, {"\x1b[2J"}}, {{"y"}, {""}}});
  const auto text = std::move(page).text();
  CHECK(text.starts_with("日本  a\nx     "));
  CHECK(text.ends_with("[2J\ny\n"));
  CHECK(text.find('\x1b') == std::string::npos);
}

TEST_CASE("Exact text is escaped only for a terminal") {
  const auto shown_on = [](Screen screen) {
    Page page(screen);
    page.exact("a\x1b\r\nb");
    return std::move(page).text();
  };
  CHECK(shown_on({}) == "a\x1b\r\nb");
  CHECK(shown_on({.terminal = true}).find_first_of("\x1b\r") == std::string::npos);
}

}  // namespace control_room::test
