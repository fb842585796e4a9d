#include "control_room/records/change_requests.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* change_request_kind = "change-request";
constexpr const char* closed_count_kind = "closed-change-requests";
constexpr const char* question_kind = "question";

struct Question {
  std::string text;
};

void list_fields(JsonFields& fields, Question& question) { fields.required("text", question.text); }

}  // namespace

void add_change_request(Project& project, TaskId task, const std::string& text) {
  project.store().append_to_series(task, change_request_kind, text);
}

void close_change_requests(Project& project, TaskId task) {
  if (const auto count = load_change_requests(project, task).size(); count > 0)
    project.store().save_record(task, closed_count_kind, count);
}

std::vector<std::string> load_change_requests(Project& project, TaskId task) {
  return load_series<std::string>(project, task, change_request_kind);
}

std::vector<std::string> load_open_change_requests(Project& project, TaskId task) {
  auto texts = load_change_requests(project, task);
  if (!texts.empty())
    texts.erase(texts.begin(), texts.begin() + load_record<std::int64_t>(project, task, closed_count_kind));
  return texts;
}

std::optional<std::string> find_question(Project& project, TaskId task) {
  const auto question = find_record<Question>(project, task, question_kind);
  return question ? std::optional(question->text) : std::nullopt;
}

void save_question(Project& project, TaskId task, const std::string& text) {
  project.store().save_record(task, question_kind, Question{text});
}

void forget_question(Project& project, TaskId task) { project.store().save_record(task, question_kind, {}); }

}  // namespace control_room
