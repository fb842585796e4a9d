#include "control_room/project/embedded.hpp"

#include <algorithm>
#include <array>

namespace control_room {
namespace {

constexpr std::array files{
#include "embedded_files.inc"
};

}  // namespace

std::span<const EmbeddedFile> embedded_files() { return files; }

std::string_view embedded_text(std::string_view path) {
  return std::find_if(files.begin(), files.end(), [&](const EmbeddedFile& file) { return file.path == path; })
      ->text;
}

}  // namespace control_room
