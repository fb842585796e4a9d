// The files that were untracked or ignored when a shared task began. They are the user's.
//
// Their content never goes into Git. Their names, and copies of the small ones, are kept in a private folder.
// The cost is bounded: a large folder is not looked into, and all that is in it counts as the user's.
#pragma once

#include <unordered_map>

#include "control_room/records/workspace_record.hpp"

namespace control_room {

struct UserFile {
  std::string path;  // a large folder is one item, and ends in a slash
  bool was_ignored = false;
  std::optional<std::uintmax_t> copy_size;
  std::string identity;  // by which it is known after a rename; empty for all but the first few hundred
};

// Writes the list and the copies, under `name`.
void record_user_files(git::Repository& repository, const std::string& name,
                       std::vector<std::string> untracked);

class UserFiles {
 public:
  UserFiles(const git::Checkout& primary, const WorkspaceRecord& record);

  // The item that is `path`, or is a folder above it, or has been renamed to it. Null if there is none.
  [[nodiscard]] const UserFile* find(const std::string& path) const;
  [[nodiscard]] bool is_unchanged(const std::string& path) const;
  // Those that have a copy and no longer match it. They may have been deleted.
  [[nodiscard]] std::vector<std::string> list_replaced() const;
  [[nodiscard]] fs::path copy_of(const std::string& path) const { return folder_ / "copies" / path; }
  // Deletes the list and the copies.
  void discard() const;

 private:
  [[nodiscard]] const UserFile* find_renamed(const std::string& path) const;

  fs::path checkout_;
  fs::path folder_;  // empty if there is no list
  fs::file_time_type started_at_;
  std::unordered_map<std::string, UserFile> items_;
  std::vector<std::string> copied_;
  std::unordered_map<std::string, std::string> paths_by_identity_;
};

bool have_same_content(const fs::path& left, const fs::path& right);
// With its permissions, making the folder first. A link stays a link.
void copy_over(const fs::path& source, const fs::path& target);

}  // namespace control_room
