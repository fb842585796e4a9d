// Who began a turn. A hook's input does not say, but the thread's transcript does by the time the hook runs.
// Its format is Codex's own and may change; whatever cannot be read counts as not typed by the user.
#pragma once

#include <string>

#include "control_room/sys/files.hpp"

namespace control_room::codex {

enum class Speaker { Unknown, TopLevel, SideChat, Agent };

struct Origin {
  Speaker speaker = Speaker::Unknown;
  std::string trigger;  // as the client declared it

  [[nodiscard]] bool is_terminal() const { return speaker == Speaker::TopLevel && trigger == "user"; }
  [[nodiscard]] bool is_desktop() const { return speaker == Speaker::TopLevel && trigger == "composer"; }
  [[nodiscard]] bool is_typed() const { return is_terminal() || is_desktop(); }
};

Origin read_origin(const fs::path& transcript, const std::string& session, const std::string& turn);

}  // namespace control_room::codex
