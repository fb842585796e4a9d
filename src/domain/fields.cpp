#include "control_room/domain/fields.hpp"

#include "control_room/sys/text.hpp"

namespace control_room {

std::string field_text(const Fields& fields, std::string_view key) {
  const auto found = fields.find(key);
  return found == fields.end() ? "" : found->second;
}

std::vector<std::string> field_list(const Fields& fields, std::string_view key) {
  const auto text = field_text(fields, key);
  const auto lines = sys::split(text, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace control_room
