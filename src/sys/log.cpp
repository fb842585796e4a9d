#include "control_room/sys/log.hpp"

#include <memory>
#include <mutex>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "control_room/sys/text.hpp"

namespace control_room::sys {
namespace {

// Made on request, because spdlog's registry and default logger would be paid for on every start.
std::unique_ptr<spdlog::logger>& logger() {
  static std::unique_ptr<spdlog::logger> instance;
  return instance;
}

std::mutex activity_mutex;
std::string noted_activity;

}  // namespace

void enable_diagnostics() {
  logger() =
      std::make_unique<spdlog::logger>("control-room", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger()->set_pattern("[%H:%M:%S.%f] %v");
}

bool has_diagnostics() { return logger() != nullptr; }

void diagnose(std::string_view topic, std::string_view detail) {
  if (logger()) logger()->info("{}: {}", topic, printable(detail));
}

void note_activity(std::string_view activity) {
  const std::scoped_lock lock(activity_mutex);
  noted_activity = activity;
}

std::string current_activity() {
  const std::scoped_lock lock(activity_mutex);
  return noted_activity;
}

}  // namespace control_room::sys
