// The operations that a crash can interrupt, each with the one outcome that it must reach regardless.
#pragma once

#include <functional>
#include <map>

#include "support/sandbox.hpp"

namespace control_room::test {

using Texts = std::map<std::string, std::string>;

struct Outcome {
  Texts states;
  Words landed;  // the subjects that main gains, oldest first
  Texts on_main;
  Texts files;      // working files, from the primary checkout
  Texts checkouts;  // every checkout's folder, with its uncommitted paths
  Words branches;   // besides main
  std::string head;
  std::function<void(const Sandbox&)> also;
};

// T0001 is the task that the command acts on.
struct Operation {
  std::string name;
  Start start = Start::Project;
  std::function<void(const Sandbox&)> prepare;
  Words command;
  // Edits after this step are too late for an approval. Usually the request and its application come first.
  int snapshot_step = 3;
  Outcome outcome;
};

const std::vector<Operation>& all_operations();
const Operation& operation_named(const std::string& name);

// Commits one file to main as a user would, whether or not main is checked out.
void commit_to_main(const Sandbox& box, const std::string& file, const std::string& text);

}  // namespace control_room::test
