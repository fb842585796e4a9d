// Throughput, and where tasks spend their time.
#pragma once

#include "control_room/engine/project.hpp"

namespace control_room::engine {

// {days, landed, medianSeconds}, over that many local days up to today.
Json describe_telemetry(Project& project, int day_count);

}  // namespace control_room::engine
