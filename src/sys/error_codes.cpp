#include "control_room/sys/error_codes.hpp"

#include <array>

namespace control_room {
namespace {

struct CodeRow {
  ErrorCode code;
  std::string_view name;
  ErrorCategory category;
};

#define CODE_ROW(code, name, category) CodeRow{ErrorCode::code, name, ErrorCategory::category},
constexpr std::array code_rows{CONTROL_ROOM_ERROR_CODES(CODE_ROW)};

}  // namespace

std::string_view name_of(ErrorCode code) { return code_rows.at(static_cast<std::size_t>(code)).name; }

ErrorCategory category_of(ErrorCode code) { return code_rows.at(static_cast<std::size_t>(code)).category; }

std::optional<ErrorCode> parse_error_code(std::string_view name) {
  for (const auto& row : code_rows) {
    if (row.name == name) return row.code;
  }
  return std::nullopt;
}

}  // namespace control_room
