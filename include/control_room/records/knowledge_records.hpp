// The facts that `remember` keeps, and the links between documents and tasks.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

enum class FactKind { Objective, Requirement, Checkpoint, Lesson };
constexpr auto names_of(FactKind) { return std::array{"objective", "requirement", "checkpoint", "lesson"}; }

struct Fact {
  std::string id;  // M001
  FactKind kind = FactKind::Objective;
  std::string text;
};

std::string fact_id(std::int64_t number);

// Oldest first, without the forgotten ones.
std::vector<Fact> load_facts(Project& project);

// Call these two inside a transaction. A forgotten fact stays in the database.
Fact add_fact(Project& project, FactKind kind, const std::string& text);
void mark_forgotten(Project& project, const Fact& fact);

struct DocumentLink {
  std::optional<TaskId> task;
  // Hashes of the document's text. An uncommitted document is in no commit that it could be compared with.
  std::string at_linking;
  std::string at_landing;
  // What the user last confirmed: each covered file's blob, and how many landings the task then had.
  std::optional<std::map<std::string, ObjectId>> confirmed;
  std::size_t landings = 0;
};

// By the document's path.
using DocumentLinks = std::map<std::string, DocumentLink>;

DocumentLinks load_document_links(Project& project);
void save_document_links(Project& project, const DocumentLinks& links);

}  // namespace control_room
