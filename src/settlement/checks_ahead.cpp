#include "checks_ahead.hpp"

#include <algorithm>

#include "control_room/sys/log.hpp"

namespace control_room {

void ChecksAhead::keep_going() {
  const bool has_ended = checker_.collect({});
  if (const auto version = project_.version(); std::exchange(version_, version) == version && !has_ended)
    return;
  const auto settings = project_.load_settings();
  const auto tasks = project_.load_engaged_tasks();
  const auto is_waiting = [&](const Task& task) {
    return task.state == TaskState::Approved && is_ours_(task);
  };
  if (list_checks(settings).empty() || std::none_of(tasks.begin(), tasks.end(), is_waiting)) return;
  try {
    git::Repository repository(project_.primary(), git::ForAdding{});
    checker_.follow(build_train(project_, repository, TrainPart::Approved),
                    static_cast<std::size_t>(number_setting(settings, "check.jobs")), is_ours_);
  } catch (const Error& failure) {
    sys::diagnose("train", failure.what());  // each landing still checks its own commit
  }
}

}  // namespace control_room
