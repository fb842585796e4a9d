#include <string_view>

#include "control_room/cli/run.hpp"
#include "control_room/codex/entry_points.hpp"

int main(int argc, char** argv) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "hook") return control_room::codex::run_hook();
  if (command == "deliver") return control_room::codex::run_courier({argv + 2, argv + argc});
  return control_room::cli::run({argv + 1, argv + argc});
}
