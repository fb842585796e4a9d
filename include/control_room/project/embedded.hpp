// The skill, the manual and the completion scripts, as they were when this binary was built.
#pragma once

#include <span>
#include <string_view>

namespace control_room {

struct EmbeddedFile {
  std::string_view path;  // from the top of the source tree
  std::string_view text;
};

std::span<const EmbeddedFile> embedded_files();
std::string_view embedded_text(std::string_view path);

}  // namespace control_room
