#include "page_files.hpp"

#include <array>
#include <utility>

#include "control_room/project/embedded.hpp"

namespace control_room::board {
namespace {

constexpr std::array files{
#include "embedded_files.inc"
};

constexpr std::array<std::pair<std::string_view, const char*>, 6> media_types{{
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".webmanifest", "application/manifest+json"},
}};

}  // namespace

std::optional<Response> find_page_file(std::string_view path) {
  const auto name = path == "/" ? "index.html" : path.substr(1);
  for (const auto& file : files) {
    for (const auto& [ending, type] : media_types) {
      if (file.path == name && name.ends_with(ending))
        return Response{Status::Ok, std::string(file.text), type};
    }
  }
  return std::nullopt;
}

}  // namespace control_room::board
