#include "control_room/sys/format.hpp"

#include <fmt/format.h>

namespace control_room::sys {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace control_room::sys
