#include "control_room/dispatch/command.hpp"
#include "control_room/knowledge/facts.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::forget_command {
namespace {

std::vector<Candidate> offer_facts(const Invocation& typed_so_far) {
  auto project = open_project(typed_so_far, Access::Read);
  std::vector<Candidate> candidates;
  for (const auto& fact : load_facts(project)) candidates.push_back({fact.id, fact.text});
  return candidates;
}

constexpr Option id{
    .name = "ID", .value = "ID", .help = "The fact, as M002", .required = true, .candidates = offer_facts};

struct Forgotten {
  Fact fact;
};

void to_json(Json& json, const Forgotten& forgotten) {
  json = fact_json(forgotten.fact);
  json["forgotten"] = true;
}

void show(Page& page, const Forgotten& forgotten) { page.line("Forgot " + forgotten.fact.id + "."); }

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  return reply_with(Forgotten{forget(project, require_line("The ID", call.value(id), limits::key))});
}

}  // namespace

Command define() {
  return {.name = "forget",
          .group = Group::Knowledge,
          .permission = for_editors,
          .summary = "Retire a fact",
          .examples = {"forget M002"},
          .options = {id},
          .run = run};
}

}  // namespace control_room::forget_command
