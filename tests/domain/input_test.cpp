#include "control_room/domain/input.hpp"

#include "memory_tasks.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

std::string repeated(const std::string& piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

const FieldSpec& field_of(EventKind kind, std::string_view key) {
  for (const auto& field : spec_of(kind).fields) {
    if (field.key == key) return field;
  }
  throw std::out_of_range(std::string(key));
}

}  // namespace

TEST_CASE("A task ID has three spellings and no upper end") {
  for (const char* text : {"T0003", "t3", "3", "T3", "0003"}) CHECK(TaskId::require(text).text() == "T0003");
  CHECK(TaskId::require("T10000").text() == "T10000");
  CHECK(TaskId{9999} < TaskId{10000});
  for (const char* text :
       {"", "T", "0", "T0000", "-1", "+1", "T3x", "TT3", "3.0", "T 3", "99999999999999999999"}) {
    CAPTURE(text);
    CHECK_FALSE(TaskId::parse(text));
  }
}

TEST_CASE("Limits count Unicode characters after trimming") {
  struct Row {
    EventKind kind;
    const char* key;
    std::size_t limit;
  };
  const std::string character = GENERATE("a", "é", "認", "🎉");
  for (const auto& row : {Row{EventKind::Approve, "commitMessage", 72},
                          {EventKind::Cancel, "userRequestId", 200},
                          {EventKind::Exclude, "exclusionReason", 200},
                          {EventKind::Block, "reason", 1000},
                          {EventKind::Review, "summary", 2000},
                          {EventKind::Model, "approach", 2000},
                          {EventKind::Decide, "rationale", 2000}}) {
    CAPTURE(row.key, character);
    const auto& field = field_of(row.kind, row.key);
    const auto full = repeated(character, row.limit);
    CHECK(require_field(field, row.key, " \t" + full + "\u3000\n") == full);
    CHECK(refusal_of([&] { require_field(field, row.key, full + character); }) == "INVALID_ARGUMENT");
  }
  CHECK(require_name("🔴 T0001 - " + repeated(character, 80)) == repeated(character, 80));
  CHECK(refusal_of([&] { require_name(repeated(character, 81)); }) == "INVALID_ARGUMENT");
}

TEST_CASE("Empty text and control characters and stray bytes are refused") {
  using namespace std::string_literals;
  for (const auto& text : {""s, " \n "s, "a\0z"s, "a\x1b[31m"s, "a\x7fz"s, "a\rz"s, "a\u009Bz"s, "a\xFFz"s,
                           "a\xE2\x80"s + "\xAEz", "a\xE2\x81"s + "\xA6z"}) {
    CAPTURE(text);
    CHECK(refusal_of([&] { require_line("It", text, 10); }) == "INVALID_ARGUMENT");
    CHECK(refusal_of([&] { require_text("It", text, 10); }) == "INVALID_ARGUMENT");
  }
}

TEST_CASE("Only free text may hold tabs and newlines") {
  CHECK(require_text("It", "a\tb\r\n\nc\n", 10) == "a\tb\n\nc");
  CHECK(refusal_of([] { require_line("It", "a\nb", 10); }) == "INVALID_ARGUMENT");
  CHECK(refusal_of([] { require_name("a\tb"); }) == "INVALID_ARGUMENT");
}

TEST_CASE("Choices and positions are stored in one spelling") {
  const auto& confidence = field_of(EventKind::Decide, "confidence");
  const auto& position = field_of(EventKind::Move, "position");
  CHECK(require_field(confidence, "It", " HIGH ") == "high");
  CHECK(require_field(position, "It", "012") == "12");
  for (const char* text : {"", "0", "-1", "1.5", "low|medium", "sure"}) {
    CHECK(refusal_of([&] { require_field(confidence, "It", text); }) == "INVALID_ARGUMENT");
    CHECK(refusal_of([&] { require_field(position, "It", text); }) == "INVALID_ARGUMENT");
  }
}

}  // namespace control_room::test
