#include <string_view>

#include "control_room/board/serve.hpp"
#include "control_room/cli/run.hpp"
#include "control_room/codex/entry_points.hpp"
#include "control_room/engine/secrets.hpp"
#include "control_room/runner/entry_points.hpp"

int main(int argc, char** argv) {
  using namespace control_room;
  engine::withhold_secrets();
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "hook") return codex::run_hook();
  if (command == "deliver") return codex::run_courier({argv + 2, argv + argc});
  return cli::run({argv + 1, argv + argc}, {{"serve", board::serve},
                                            {"work", runner::work},
                                            {"attend", runner::attend},
                                            {"telegram", runner::telegram}});
}
