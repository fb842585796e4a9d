#include "control_room/domain/states.hpp"

namespace control_room {
namespace {

constexpr std::string_view advise_resume = "Go on with `control-room resume {0}`.";
constexpr std::string_view advise_reopen = "Take it up again with `control-room reopen {0}`.";
constexpr std::string_view guide_to_reopen =
    "Edit nothing. For more changes, run `control-room reopen` and plan again.";

// In the order of the enum.
constexpr std::array state_rows{
    StateSpec{
        .state = TaskState::Planning,
        .name = "PLANNING",
        .icon = "\u26AA\uFE0F",
        .next_step = "Queue it with `control-room enqueue {0}`, or start it with `control-room run {0}`.",
        .guidance = "Plan and read only; edit nothing until the user says Enqueue or Run now."},
    StateSpec{.state = TaskState::Queued,
              .name = "QUEUED",
              .icon = "\u2B55\uFE0F",
              .colour = Colour::Blue,
              .is_active = true,
              .phase = Phase::Waiting,
              .next_step = "It starts in its turn, or now with `control-room run {0} --isolated`.",
              .next_step_for_agent = "`control-room work` starts it in its turn.",
              .guidance = "Edit nothing; a brief arrives when it starts."},
    StateSpec{
        .state = TaskState::Running,
        .name = "RUNNING",
        .icon = "🔴",
        .colour = Colour::Cyan,
        .is_active = true,
        .is_at_work = true,
        .phase = Phase::Running,
        .next_step =
            "When the work is ready, run `control-room review {0}`; `control-room cancel {0}` stops it.",
        .next_step_for_agent =
            "`control-room work` runs its agent, and `control-room log {0} --follow` shows it.",
        .guidance = "Edit only in {0}; never stage or commit."},
    StateSpec{
        .state = TaskState::Review,
        .name = "REVIEW",
        .icon = "💪",
        .colour = Colour::Magenta,
        .is_active = true,
        .is_at_work = true,
        .phase = Phase::Review,
        .next_step = "Land it with `control-room approve {0}`, or go on with `control-room rework {0}`.",
        .guidance = "Its workspace is {0}. An edit returns it to running, and then needs `control-room "
                    "review` again. Only the user's own message approves."},
    StateSpec{.state = TaskState::Approved,
              .name = "APPROVED",
              .icon = "🟢",
              .colour = Colour::Green,
              .is_active = true,
              .is_at_work = true,
              .phase = Phase::Review,
              .next_step = "It is being landed; `control-room settle` finishes that, and `control-room "
                           "rework {0}` withdraws the approval.",
              .guidance = "It is being landed; edit nothing."},
    StateSpec{.state = TaskState::Paused,
              .name = "PAUSED",
              .icon = "\u23F8\uFE0F",
              .colour = Colour::Yellow,
              .next_step = advise_resume,
              .guidance = "Edit nothing; Resume returns it to planning."},
    StateSpec{.state = TaskState::Done,
              .name = "DONE",
              .icon = "🟢",
              .colour = Colour::Green,
              .next_step = advise_reopen,
              .guidance = guide_to_reopen},
    StateSpec{.state = TaskState::Blocked,
              .name = "BLOCKED",
              .icon = "❌",
              .colour = Colour::Red,
              .is_active = true,
              .phase = Phase::Waiting,
              .next_step = advise_resume,
              .guidance = "Edit nothing until the user says Resume."},
    StateSpec{.state = TaskState::Canceled,
              .name = "CANCELED",
              .colour = Colour::Dim,
              .next_step = advise_reopen,
              .guidance = guide_to_reopen},
};

}  // namespace

std::span<const StateSpec> state_specs() { return state_rows; }

const StateSpec& spec_of(TaskState state) { return state_rows.at(static_cast<std::size_t>(state)); }

std::optional<TaskState> parse_state(std::string_view name) {
  for (const auto& row : state_rows) {
    if (row.name == name) return row.state;
  }
  return std::nullopt;
}

}  // namespace control_room
