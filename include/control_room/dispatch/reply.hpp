// What a command returns: a typed result, which becomes JSON or text only when a front end asks.
#pragma once

#include "control_room/protocol/shapes.hpp"
#include "control_room/views/page.hpp"

namespace control_room {

// What a command has made due to be told to Codex, and which parts of that are its caller's to tell.
struct Handover {
  std::vector<Title> titles;
  std::vector<TaskId> titles_for_caller;
  std::vector<TaskId> briefs_for_caller;
};

struct Reply {
  std::function<void(Json&)> write_json;  // both are empty if there is no result
  std::function<void(Page&)> write_text;
  std::optional<Handover> handover;
  Refusal failure;             // the command has something to report, but did not succeed
  bool replaces_last = false;  // among those that a command emits, on a terminal
};

// For a result that has a `to_json(Json&, const Result&)` and a `show(Page&, const Result&)`.
template <typename Result>
Reply reply_with(Result result, const Refusal& failure = {}) {
  const auto kept = std::make_shared<const Result>(std::move(result));
  return {.write_json = [kept](Json& json) { to_json(json, *kept); },
          .write_text = [kept](Page& page) { show(page, *kept); },
          .failure = failure};
}

// For a protocol command, whose result is only ever JSON.
template <typename Result>
Reply reply_with_json(Result result, const Refusal& failure = {}) {
  const auto kept = std::make_shared<const Result>(std::move(result));
  return {.write_json = [kept](Json& json) { to_json(json, *kept); }, .failure = failure};
}

// One line, with any failure as its `error`. Empty if there is neither a result nor a failure.
std::string as_json(const Reply& reply);

// Without the failure.
std::string as_text(const Reply& reply, Screen screen = {});

}  // namespace control_room
