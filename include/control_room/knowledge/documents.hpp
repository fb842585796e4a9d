// Specifications, decision records and task documents, and whether the code has kept up with them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control_room/project/project.hpp"

namespace control_room {

enum class DocumentState { AwaitingImplementation, Implemented, OutOfSync };
constexpr auto names_of(DocumentState) {
  return std::array{"awaiting implementation", "implemented", "out of sync"};
}

struct Document {
  std::string path;
  DocumentState state = DocumentState::AwaitingImplementation;
  std::optional<TaskId> task;
  std::vector<std::string> changed;  // since the landing, or the last confirmation
};

// Those that the `docs` setting matches, and any that are linked.
std::vector<Document> list_documents(Project& project);
// From the top of the project. Refuses what is not a file in it.
std::string require_document_path(Project& project, const std::string& given);
// Its first heading, or else its file's name.
std::string name_after_document(const fs::path& file);
// An uncommitted document is in no commit to compare with, so a landing
// notes how it read. Call inside a transaction.
void note_documents_at_landing(Project& project, TaskId task);
void link_document(Project& project, const std::string& path, TaskId task);
void confirm_document(Project& project, const std::string& path);

}  // namespace control_room
