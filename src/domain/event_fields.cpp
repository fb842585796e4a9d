// Validating what a user gives for a field of an event.
#include "control_room/domain/card.hpp"
#include "control_room/domain/event_table.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

// A file name may hold any bytes, and the event log holds text.
std::string require_path(std::string_view label, std::string_view value) {
  return require_line(label, sys::printable(value), limits::text);
}

std::string require_list(const FieldSpec& field, std::string_view label, std::string_view value) {
  if (sys::trim(value).empty()) return "";
  const auto text = require_text(label, value, limits::text);
  std::vector<std::string> items;
  for (const auto line : sys::split(text, '\n')) {
    items.push_back(field.type == FieldType::Globs ? require_glob(label, line)
                                                   : require_line(label, line, limits::text));
  }
  return sys::join(items, "\n");
}

}  // namespace

std::string require_field(const FieldSpec& field, std::string_view label, std::string_view value) {
  switch (field.type) {
    case FieldType::Line:
      return require_line(label, value, field.limit);
    case FieldType::Text:
      return field.key == "goal" && value.empty() ? "" : require_text(label, value, field.limit);
    case FieldType::Task:
    case FieldType::Place:
      return TaskId::require(value).text();
    case FieldType::Lines:
    case FieldType::References:
    case FieldType::Globs:
      return require_list(field, label, value);
    case FieldType::Paths: {
      std::vector<std::string> paths;
      for (const auto path : sys::split(value, '\n')) paths.push_back(require_path(label, path));
      return paths.empty() ? require_path(label, "") : sys::join(paths, "\n");
    }
    case FieldType::Flag:
      return "true";
    case FieldType::Path:
      return require_path(label, value);
    case FieldType::Position:
      if (const auto position = parse_positive(sys::trim(value))) return std::to_string(*position);
      throw Error(ErrorCode::InvalidArgument, sys::format("{} must be a whole number from 1 up.", label),
                  "`control-room queue` shows the positions.");
    case FieldType::Choice:
      break;
  }
  return require_choice(label, field.choices, value);
}

}  // namespace control_room
