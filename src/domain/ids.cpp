#include "control_room/domain/ids.hpp"

#include <charconv>

#include "control_room/sys/error.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {

std::optional<std::int64_t> parse_positive(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size() || number < 1) return std::nullopt;
  return number;
}

std::optional<TaskId> TaskId::parse(std::string_view text) {
  if (text.starts_with('T') || text.starts_with('t')) text.remove_prefix(1);
  const auto parsed = parse_positive(text);
  return parsed ? std::optional(TaskId{*parsed}) : std::nullopt;
}

TaskId TaskId::require(std::string_view text) {
  if (const auto id = parse(sys::trim(text))) return *id;
  throw Error(ErrorCode::InvalidArgument, sys::format("'{}' is not a task ID.", sys::echo(text)),
              "Write it as T0003, t3 or 3. `control-room queue --all` lists the tasks.");
}

std::string TaskId::text() const { return sys::format("T{:04}", number); }

std::vector<std::string> to_texts(const std::vector<TaskId>& ids) {
  std::vector<std::string> texts;
  texts.reserve(ids.size());
  for (const auto id : ids) texts.push_back(id.text());
  return texts;
}

Branch worker_branch(TaskId task) { return {"control-room/" + task.text()}; }

}  // namespace control_room
