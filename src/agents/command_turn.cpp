#include <sysexits.h>

#include "control_room/agents/turn.hpp"
#include "control_room/sys/child.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::agents {

std::optional<std::string> run_command(const std::string& command, const Assignment& assignment,
                                       Supervisor& supervisor) {
  constexpr std::size_t report_bytes = 1900;
  constexpr std::size_t complaint_bytes = 600;
  sys::Child agent({{"sh", "-c", command},
                    assignment.folder,
                    assignment.environment,
                    assignment.prompt,
                    assignment.child_guard},
                   {.has_grace = true});
  agent.close_input();

  std::string report;
  std::string last_words;
  std::size_t printed_bytes = 0;
  while (!agent.status()) {
    if (!supervisor.may_go_on()) return std::nullopt;
    const auto output = agent.read(std::chrono::milliseconds(100));
    if (output.out.empty() && output.err.empty()) continue;
    const auto both = output.out + output.err;
    supervisor.log(both);
    printed_bytes += output.out.size();
    report = sys::tail(report.append(output.out), report_bytes);
    last_words = sys::tail(last_words.append(both), complaint_bytes);
  }
  if (agent.status() == 0)
    return printed_bytes > report.size() ? "[The start of this report was cut.]\n" + report : report;
  const auto message =
      sys::format("The agent exited with status {}. {}", *agent.status(), sys::trim(last_words));
  if (agent.status() == EX_TEMPFAIL) throw Outage(message, std::nullopt);
  throw Error(ErrorCode::AgentFailed, message, "");
}

}  // namespace control_room::agents
