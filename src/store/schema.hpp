#pragma once

#include "control_room/store/database.hpp"

namespace control_room::store {

enum class Format { Empty, Node, Older, Current };

// Refuses, without touching it, a database that is newer than this program or is not ControlRoom's.
Format read_format(Database& database);
// Brings an empty or older database to the current format, inside the caller's transaction.
void migrate(Database& database);

}  // namespace control_room::store
