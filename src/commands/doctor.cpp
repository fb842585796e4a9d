#include "control_room/dispatch/command.hpp"
#include "control_room/installation/hook_settings.hpp"
#include "control_room/installation/installation.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::doctor_command {
namespace {

struct Diagnosis {
  std::vector<Finding> findings;

  [[nodiscard]] Refusal first_fault() const {
    for (const auto& finding : findings) {
      if (finding.health == Health::Fault)
        return Error(ErrorCode::FaultFound, finding.message, finding.remedy);
    }
    return std::nullopt;
  }
};

void to_json(Json& json, const Diagnosis& diagnosis) {
  json["healthy"] = !diagnosis.first_fault();
  for (const auto& [check, health, message, remedy] : diagnosis.findings)
    json["checks"].push_back(
        {{"check", check}, {"status", health}, {"message", message}, {"fix", or_null(remedy)}});
}

void show(Page& page, const Diagnosis& diagnosis) {
  std::vector<Row> rows;
  for (const auto& [check, health, message, remedy] : diagnosis.findings) {
    const auto colour =
        health == Health::Ok ? Colour::Green : (health == Health::Note ? Colour::Yellow : Colour::Red);
    rows.push_back({{std::string(name_of(health)), colour}, {check}, {message}});
    if (!remedy.empty()) rows.push_back({{}, {}, {remedy, Colour::Bold}});
  }
  page.table(rows);
}

Reply run(const Invocation& call) {
  Diagnosis diagnosis{
      {diagnose_git(), diagnose_installation(list_allow_listed_commands()), diagnose_hooks()}};
  try {
    for (auto& finding : diagnose_project(locate(call))) diagnosis.findings.push_back(std::move(finding));
  } catch (const Error& failure) {
    diagnosis.findings.push_back({"project", Health::Fault, failure.what(), failure.hint()});
  }
  return reply_with(diagnosis, diagnosis.first_fault());
}

}  // namespace

Command define() {
  return {.name = "doctor",
          .group = Group::Project,
          .permission = for_readers,
          .summary = "Check everything, and say how to mend what is wrong",
          .examples = {"doctor"},
          .run = run};
}

}  // namespace control_room::doctor_command
