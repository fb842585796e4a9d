#include "http.hpp"

#include "control_room/engine/reports.hpp"

namespace control_room::board {

Response refusal(Status status, const std::string& code, const std::string& message,
                 const std::string& hint) {
  return {status, to_text({{"error", engine::describe_error({code, message, hint})}}) + "\n"};
}

}  // namespace control_room::board
