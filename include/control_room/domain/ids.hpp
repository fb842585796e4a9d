#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace control_room {

struct TaskId {
  std::int64_t number = 0;

  // Accepts T0003, t3 and 3.
  static std::optional<TaskId> parse(std::string_view text);
  static TaskId require(std::string_view text);
  [[nodiscard]] std::string text() const;
  auto operator<=>(const TaskId&) const = default;  // NOLINT(modernize-use-nullptr): it misreads <=>
};

std::vector<std::string> to_texts(const std::vector<TaskId>& ids);

// A Git object. The empty ID stands for none: an unborn branch, a missing file, the tree of no commit.
struct ObjectId {
  std::string hex;

  [[nodiscard]] bool empty() const { return hex.empty(); }
  [[nodiscard]] std::string brief() const { return hex.substr(0, 10); }
  bool operator==(const ObjectId&) const = default;
};

struct Branch {
  std::string name;

  [[nodiscard]] std::string ref() const { return "refs/heads/" + name; }
  bool operator==(const Branch&) const = default;
};

Branch worker_branch(TaskId task);

// Nothing unless the whole of `text` is a number from 1 up.
std::optional<std::int64_t> parse_positive(std::string_view text);

}  // namespace control_room
