// The JSON of tasks, reviews and settlements. These shapes began as the Node ControlRoom's, and programs
// depend on them, so their keys differ from our own names. references/schemas describes them.
#pragma once

#include "control_room/domain/titles.hpp"
#include "control_room/notify/notices.hpp"
#include "control_room/records/knowledge_records.hpp"
#include "control_room/reports/settlement_report.hpp"
#include "control_room/reports/state_counts.hpp"

namespace control_room {

void to_json(Json& json, const Wait& wait);
void to_json(Json& json, const TaskView& task);
void to_json(Json& json, const StateCounts& counts);
void to_json(Json& json, const Exclusion& exclusion);
void to_json(Json& json, const LogEntry& entry);

// An empty card or model is null.
void to_json(Json& json, const Card& card);
void to_json(Json& json, const MentalModel& model);
void to_json(Json& json, const ReviewedDecision& decision);
void to_json(Json& json, const ReviewPacket& packet);
void to_json(Json& json, const Brief& brief);

void to_json(Json& json, const Need& need);
void to_json(Json& json, const Notice& notice);

void to_json(Json& json, const Completion& completion);
void to_json(Json& json, const Activation& activation);
void to_json(Json& json, const Release& release);
void to_json(Json& json, const SettlementReport& report);

// {processedCount, results}, of the requests that a settlement has applied.
Json processed_json(const std::vector<LogEntry>& applied);

// With its ID, which a stored fact lacks.
Json fact_json(const Fact& fact);

// A list that may have thousands of tasks. See `already_written`.
Json task_list_json(const std::vector<TaskView>& tasks);

// The report's `activation`, which says why if nothing started.
Json shared_activation_json(const SettlementReport& report);

// A thread's title, as {taskId, threadId, title}.
struct Title {
  TaskId task;
  std::string thread;
  std::string text;

  static Title of(const Task& task) { return {task.id, task.thread_id, title_of(task)}; }
};

void to_json(Json& json, const Title& title);

// One line, as the `notify` command and the model get them.
std::string as_json_text(const Notice& notice);
std::string as_json_text(const Title& title);

}  // namespace control_room
