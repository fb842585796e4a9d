// Random edits to a folder. The same seed makes the same edits in two folders that hold the same files.
#pragma once

#include <random>

#include "support/sandbox.hpp"

namespace control_room::test {

class RandomEditor {
 public:
  RandomEditor(fs::path folder, std::mt19937::result_type seed);

  void add_files(int count);
  void edit(int count);
  // What was done, for a failure's report.
  [[nodiscard]] const std::string& story() const { return story_; }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  [[nodiscard]] std::vector<fs::path> list(fs::file_type type) const;
  // Empty if there is none.
  fs::path pick(fs::file_type type);
  fs::path pick_folder_or_top();
  fs::path pick_free_name();
  std::string make_text();

  void edit_once();
  void edit_file(const fs::path& file);
  void edit_folder(const fs::path& folder);
  void change_line(const fs::path& file);
  void rename(const fs::path& path);
  void tell(const char* verb, const fs::path& path);

  fs::path top_;
  std::mt19937 random_;
  std::string story_;
};

}  // namespace control_room::test
