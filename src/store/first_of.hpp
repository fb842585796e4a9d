#pragma once

#include <optional>
#include <vector>

namespace control_room::store {

template <typename Row>
std::optional<Row> first_of(std::vector<Row> rows) {
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

}  // namespace control_room::store
