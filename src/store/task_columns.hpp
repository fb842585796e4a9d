// How a `Task` maps to the columns of its row. A new field needs one line in task_columns.cpp, and a
// migration.
#pragma once

#include "control_room/domain/task.hpp"
#include "control_room/store/database.hpp"

namespace control_room::store {

// The columns' names, separated by commas, and as many numbered parameters.
const std::string& task_columns();
const std::string& task_parameters();
int task_column_count();

// From the first columns of `row`. Its dependencies are in another table.
Task read_task_columns(const Query& row);
void bind_task_columns(Query& query, const Task& task);

}  // namespace control_room::store
