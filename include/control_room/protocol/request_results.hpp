// The result of a request. It is stored in the protocol's shape, so that a request that is repeated with its
// event key gets the very same answer.
#pragma once

#include "control_room/domain/effect.hpp"
#include "control_room/domain/log_entry.hpp"
#include "control_room/records/review_record.hpp"

namespace control_room {

// These two give the text to store. `task` is as the event has left it.
std::string write_result(Project& project, const LogEntry& request, const Task& task, Effect effect,
                         bool withdrew_approval);
std::string write_rejection(const LogEntry& request, const Error& refusal);

// The parts of a stored result that we use again. An older program may have written it.
struct RequestResult {
  std::string effect_name;
  std::optional<Effect> effect;  // nothing for a name that we do not know
  Refusal rejection;
  std::int64_t repeats = 0;  // the approval that was waiting, if this one repeats it
  std::string subject;
  std::string summary;
  std::string decision_id;
  bool excluded = false;
  bool withdrew_approval = false;
  std::vector<TaskId> waiting_tasks;  // for a canceled task
  std::optional<ReviewRecord> review;
};

// Empty for a request that is pending.
RequestResult read_result(const LogEntry& request);

// All of it, as it was stored. Null if it is pending.
Json stored_result_json(const LogEntry& entry);

// The request whose outcome answers this one: itself, unless it repeats an approval that was waiting.
std::int64_t original_request(const LogEntry& request);

}  // namespace control_room
