#include "control_room/sys/text.hpp"

#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/json_fields.hpp"
#include "support/catch.hpp"

namespace control_room::test {

TEST_CASE("Width is counted in terminal columns") {
  for (const auto& [text, width] : {std::pair("", 0U),
                                    {"abc", 3U},
                                    {"認証", 4U},
                                    {"e\u0301", 1U},
                                    {"🎉", 2U},
                                    {"\u23F8\uFE0F", 2U},
                                    {"👩\u200D👩\u200D👧", 2U},
                                    {"🇯🇵", 2U}}) {
    CAPTURE(text);
    CHECK(sys::display_width(text) == width);
  }
}

TEST_CASE("Printable text spells out what a terminal would obey") {
  CHECK(sys::printable("café 認証") == "café 認証");
  CHECK(sys::printable("\x1b[2J\xFF\u009B") == R"(\x1b[2J\xff\xc2\x9b)");
  CHECK(sys::printable("a\tb\n") == R"(a\tb\n)");
  CHECK(sys::printable("a\tb\r\n", sys::Layout::Lines) == "a\tb\\r\n");
}

TEST_CASE("Decoding refuses overlong and cut and surrogate sequences") {
  CHECK(sys::decode_utf8("aé🎉") == std::u32string(U"aé🎉"));
  for (const char* bytes : {"\xC0\xAF", "\xE8\xAA", "\xED\xA0\x80", "\x80"})
    CHECK_FALSE(sys::decode_utf8(bytes));
}

TEST_CASE("Trimming and splitting and joining keep what is inside") {
  CHECK(sys::trim("\uFEFF\u3000 a b\u00A0\r\n") == "a b");
  CHECK(sys::trim(" \n").empty());
  CHECK(sys::split(",a,,b,", ',') == std::vector<std::string_view>{"", "a", "", "b"});
  CHECK(sys::join({"", "a", ""}, ",") == ",a,");
  CHECK(sys::abbreviate_list(std::vector<std::string>(12, "x")) == "x, x, x, x, x, x, x, x, x, x and 2 more");
}

TEST_CASE("JSON is one safe line whatever its strings hold") {
  const std::string text = "a\n\x1b\u009B認";
  const auto line = to_text(Json(text));
  CHECK(sys::printable(line) == line);
  CHECK(parse_json(line).get<std::string>() == text);
  CHECK(parse_json(to_text(Json("a\xFF"))).is_string());
}

TEST_CASE("The hash is SHA-256") {
  CHECK(sys::sha256_hex("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace control_room::test
