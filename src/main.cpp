#include "control_room/cli/run.hpp"
#include "control_room/project/secrets.hpp"

int main(int argc, char** argv) {
  control_room::withhold_secrets();
  return control_room::cli::run({argv + 1, argv + argc});
}
