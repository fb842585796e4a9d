// Loading and saving typed records. This is the only code above the store that handles their JSON.
#pragma once

#include <variant>

#include "control_room/project/project.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/store/store.hpp"

namespace control_room {

template <typename Record>
std::optional<Record> find_record(Project& project, TaskId owner, std::string_view kind,
                                  std::int64_t number = 0) {
  const auto stored = project.store().load_record(owner, kind, number);
  if (stored.is_null()) return std::nullopt;
  return stored.get<Record>();
}

template <typename Record>
Record load_record(Project& project, TaskId owner, std::string_view kind, std::int64_t number = 0) {
  return find_record<Record>(project, owner, kind, number).value_or(Record{});
}

template <typename Record>
std::vector<Record> load_series(Project& project, TaskId owner, std::string_view kind) {
  std::vector<Record> series;
  for (const auto& stored : project.store().load_series(owner, kind)) series.push_back(stored.get<Record>());
  return series;
}

// JSON holds only Unicode and a path may be any bytes, so the rare one that is not UTF-8 is stored as
// numbers.
Json write_path(const std::string& path);
std::string read_path(const Json& stored);

// Marks a list or a set of paths, in `list_fields`.
template <typename Container>
struct StoredPaths {
  Container* paths;
};

template <typename Container>
StoredPaths<Container> as_paths(Container& paths) {
  return {&paths};
}

template <typename Container>
void to_json(Json& json, const StoredPaths<Container>& stored) {
  json = Json::array();
  for (const auto& path : *stored.paths) json.push_back(write_path(path));
}

template <typename Container>
void from_json(const Json& json, StoredPaths<Container>& stored) {
  for (const auto& path : json) stored.paths->insert(stored.paths->end(), read_path(path));
}

// For a variant whose alternatives each have a `kind`. Nothing if none has that one.
template <typename Variant, std::size_t index = 0>
std::optional<Variant> read_alternative(std::string_view kind, const Json& stored) {
  if constexpr (index == std::variant_size_v<Variant>) {
    return std::nullopt;
  } else {
    using Alternative = std::variant_alternative_t<index, Variant>;
    if (kind == Alternative::kind) return Variant(stored.get<Alternative>());
    return read_alternative<Variant, index + 1>(kind, stored);
  }
}

}  // namespace control_room
