#include "control_room/cli/run.hpp"

int main(int argc, char** argv) { return control_room::cli::run({argv + 1, argv + argc}); }
