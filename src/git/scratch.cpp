#include "control_room/git/scratch.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "control_room/sys/error.hpp"
#include "control_room/sys/identifiers.hpp"

namespace control_room::git {

Scratch::Scratch() : temporary_(std::in_place), folder_(temporary_->path()) {}

Scratch::Scratch(fs::path folder) : folder_(std::move(folder)), prefix_(sys::random_hex(6) + "-") {}

Scratch::~Scratch() {
  std::error_code ignored;
  for (; count_ > 0 && !temporary_; --count_)
    fs::remove_all(folder_ / (prefix_ + std::to_string(count_)), ignored);
}

fs::path Scratch::next_file() {
  if (count_ == 0) sys::create_private_folders(folder_);
  return folder_ / (prefix_ + std::to_string(++count_));
}

fs::file_time_type Scratch::time() {
  sys::create_private_folders(folder_);
  if (utimensat(AT_FDCWD, folder_.c_str(), nullptr, 0) != 0)
    throw Error::from_errno("write", folder_.string());
  return sys::find_change_time(folder_).value();
}

const fs::path& sweep(const fs::path& folder, std::chrono::hours age) {
  std::error_code ignored;  // a killed holder's hook may still be writing there
  const auto limit = fs::file_time_type::clock::now() - age;
  for (const auto& item : fs::directory_iterator(folder, ignored)) {
    if (sys::find_change_time(item) <= limit) fs::remove_all(item, ignored);
  }
  return folder;
}

}  // namespace control_room::git
