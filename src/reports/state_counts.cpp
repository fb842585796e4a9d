#include "control_room/reports/state_counts.hpp"

#include "control_room/store/store.hpp"

namespace control_room {

StateCounts count_states(Project& project) { return {project.store().count_by_state()}; }

}  // namespace control_room
