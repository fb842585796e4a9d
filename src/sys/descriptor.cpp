#include "control_room/sys/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "control_room/sys/error.hpp"

namespace control_room::sys {

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

Descriptor Descriptor::open(const std::filesystem::path& file, int flags, unsigned mode) {
  const int number = ::open(file.c_str(), flags | O_CLOEXEC, mode);
  if (number < 0) throw Error::from_errno((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", file.string());
  return Descriptor(number);
}

bool Descriptor::read_some(std::string& text) const {
  std::array<char, 65536> buffer;  // NOLINT(*-member-init): read(2) fills it
  const auto count = read(number_, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
  return count > 0;
}

bool Descriptor::write_all(std::string_view text) const {
  while (!text.empty()) {
    const auto count = write(number_, text.data(), text.size());
    if (count < 0) return false;
    text.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

}  // namespace control_room::sys
