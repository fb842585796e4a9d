// What we say to an agent, and what we make of its answer.
#pragma once

#include "control_room/records/run_records.hpp"

namespace control_room::runner {

// It always holds the whole context, since an agent may have no memory of its last turn.
std::string write_prompt(Project& project, const Task& task, const RunRecord& run);

// Sets the run's report and subject. The subject is always one that a review accepts.
void read_report(Project& project, const Task& task, std::string_view answer, RunRecord& run);

// Any program's output, made fit to store as a user's text of at most `limit` characters.
std::string as_stored_text(std::string_view output, std::size_t limit);

}  // namespace control_room::runner
