#include <string_view>

#include "control_room/board/serve.hpp"
#include "control_room/cli/run.hpp"
#include "control_room/codex/entry_points.hpp"
#include "control_room/engine/secrets.hpp"
#include "control_room/runner/entry_points.hpp"

int main(int argc, char** argv) {
  using namespace control_room;
  engine::withhold_secrets();
  // The hook runs before every message, answers in Codex's terms, and
  // never fails, so it has no row in the table.
  if (argc > 1 && std::string_view(argv[1]) == "hook") return codex::run_hook();

  return cli::run({argv + 1, argv + argc}, {{"serve", board::serve},
                                            {"deliver", codex::deliver},
                                            {"work", runner::work},
                                            {"attend", runner::attend},
                                            {"telegram", runner::telegram}});
}
