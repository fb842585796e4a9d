#include "control_room/sys/rolling_log.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace control_room::sys {
namespace {

fs::path older(const fs::path& file) { return file.string() + ".old"; }

Descriptor open_for_appending(const fs::path& file) {
  create_private_folders(file.parent_path());
  return Descriptor::open(file, O_WRONLY | O_CREAT | O_APPEND, 0600);
}

bool has_been_replaced(const Descriptor& opened, const fs::path& file) {
  struct stat held {};
  struct stat named {};
  return stat(file.c_str(), &named) == 0 &&
         (fstat(opened.number(), &held) != 0 || held.st_ino != named.st_ino);
}

}  // namespace

RollingLog::RollingLog(fs::path file)
    : file_(std::move(file)), output_(open_for_appending(file_)), size_(fs::file_size(file_)) {}

void RollingLog::append(std::string_view text) {
  if (text.size() > file_bytes) text.remove_prefix(text.size() - file_bytes);
  if (size_ + text.size() > file_bytes) {
    std::error_code deleted;
    fs::rename(file_, older(file_), deleted);
    output_ = open_for_appending(file_);
    size_ = 0;
  }
  if (output_.write_all(text)) size_ += text.size();
}

std::string LogReader::read_more() {
  std::string text;
  const auto drain = [&] {
    while (input_.is_open() && input_.read_some(text)) {
    }
  };
  const bool replaced = has_been_replaced(input_, file_);
  drain();
  if (!replaced) return text;
  if (has_been_replaced(input_, older(file_))) text += find_file_text(older(file_)).value_or("");
  input_ = Descriptor(open(file_.c_str(), O_RDONLY | O_CLOEXEC));
  drain();
  return text;
}

}  // namespace control_room::sys
