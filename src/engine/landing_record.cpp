#include "landing_record.hpp"

#include "checks.hpp"

namespace control_room::engine {

Json describe_landing(Job& job, const Approval& approval, const ObjectId& commit, const Json& check_results) {
  const auto request = job.project.store().events().load(job.task.duty_event);
  auto channel = field_text(request.payload, "channel");
  if (channel.empty()) channel = request.caller.empty() ? "terminal" : "codex";
  const bool skipped = request.payload.contains("skipChecks");
  const auto checks = check_results.is_null() ? describe_passes(job.project) : check_results;
  return {{"approvedBy",
           {{"user", sys::user_name()},
            {"channel", channel},
            {"threadId", text_or_null(request.caller)},
            {"userRequestId", text_or_null(field_text(request.payload, "userRequestId"))}}},
          {"approvedAt", request.created_at},
          {"approvedTree", git::stored_tree(job.repository, approval.approved_tree).hex},
          {"checks", skipped || commit.empty() ? Json::array() : checks},
          {"checksSkipped", skipped},
          {"commit", text_or_null(commit.hex)},
          {"baseBefore", text_or_null(job.record.base_commit.hex)},
          {"baseAfter",
           text_or_null(
               (commit.empty() ? git::find_ref(job.repository, job.project.base().ref()) : commit).hex)}};
}

}  // namespace control_room::engine
