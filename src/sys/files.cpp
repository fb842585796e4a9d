#include "control_room/sys/files.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <future>

#include "control_room/sys/descriptor.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/identifiers.hpp"

namespace control_room::sys {

std::optional<std::string> find_file_text(const fs::path& file) {
  const Descriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input.is_open()) {
    if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
    throw Error::from_errno("read", file.string());
  }
  std::string text;
  do {
    errno = 0;
  } while (input.read_some(text));
  if (errno != 0) throw Error::from_errno("read", file.string());
  return text;
}

void write_file(const fs::path& file, std::string_view text) {
  if (!Descriptor::open(file, O_WRONLY | O_CREAT | O_TRUNC).write_all(text)) {
    throw Error::from_errno("write", file.string());
  }
}

void replace_file(const fs::path& file, std::string_view text) {
  const fs::path draft = file.string() + "." + random_hex(4) + ".tmp";
  const Descriptor output(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  struct stat old {};
  if (!output.is_open() ||
      (stat(file.c_str(), &old) == 0 && fchmod(output.number(), old.st_mode & 07777) != 0) ||
      !output.write_all(text) || fsync(output.number()) != 0 || rename(draft.c_str(), file.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    errno = cause;
    throw Error::from_errno("write", file.string());
  }
  flush_to_disk({fs::absolute(file).parent_path()});
}

void flush_to_disk(const std::vector<fs::path>& paths) {
  std::atomic<std::size_t> next = 0;
  const auto flush_some = [&] {
    for (auto at = next++; at < paths.size(); at = next++) {
      const Descriptor file(open(paths[at].c_str(), O_RDONLY | O_CLOEXEC));
      // EINVAL comes from file systems that cannot flush a folder.
      if (file.is_open() && fsync(file.number()) != 0 && errno != EINVAL)
        throw Error::from_errno("write", paths[at].string());
    }
  };
  constexpr std::size_t most_threads = 32;
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(paths.size(), most_threads))
    helpers.push_back(std::async(std::launch::async, flush_some));
  flush_some();
  for (auto& helper : helpers) helper.get();
}

bool link_or_copy(const fs::path& source, const fs::path& target) {
  if (link(source.c_str(), target.c_str()) == 0) return true;
  // FAT and some network file systems have no hard links.
  if (errno == EEXIST || !fs::copy_file(source, target, fs::copy_options::skip_existing)) return false;
  fs::last_write_time(target, fs::last_write_time(source));
  return true;
}

void move_path(const fs::path& source, const fs::path& target) {
  fs::create_directories(target.parent_path());
  fs::rename(source, target);
}

void remove_empty_parents(const fs::path& path, const fs::path& top) {
  for (auto folder = path.parent_path(); folder != top && rmdir(folder.c_str()) == 0;)
    folder = folder.parent_path();
}

void create_private_folders(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  create_private_folders(fs::absolute(folder).parent_path());
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) throw Error::from_errno("create", folder.string());
}

fs::path follow_links(fs::path path) {
  std::error_code unreachable;
  constexpr int most_links = 40;
  for (int count = 0; count < most_links && fs::is_symlink(path, unreachable); ++count)
    path = path.parent_path() / fs::read_symlink(path);
  auto real = fs::weakly_canonical(path, unreachable);
  return unreachable ? path : real;
}

bool accepts_connections(const fs::path& socket) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  follow_links(socket).string().copy(address.sun_path, sizeof(address.sun_path) - 1);
  const Descriptor probe(::socket(AF_UNIX, SOCK_STREAM, 0));
  fcntl(probe.number(), F_SETFL, O_NONBLOCK);
  return connect(probe.number(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

fs::file_type type_of(const fs::path& path) { return fs::symlink_status(path).type(); }

bool is_present(const fs::path& path) { return type_of(path) != fs::file_type::not_found; }

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::optional<fs::file_time_type> find_change_time(const fs::path& path) {
  struct stat found {};
  if (lstat(path.c_str(), &found) != 0) return std::nullopt;
#ifdef __APPLE__
  const auto time = found.st_ctimespec;
#else
  const auto time = found.st_ctim;
#endif
  return fs::file_time_type::clock::from_sys(std::chrono::sys_seconds(std::chrono::seconds(time.tv_sec))) +
         std::chrono::nanoseconds(time.tv_nsec);
}

std::string identity_of(const fs::path& path) {
  struct stat found {};
  if (lstat(path.c_str(), &found) != 0) return "";
#ifdef __APPLE__
  const auto written = found.st_mtimespec;
#else
  const auto written = found.st_mtim;
#endif
  // A deleted file's number is soon used again, but not with its time.
  return std::to_string(found.st_ino) + ":" + std::to_string(written.tv_sec) + "." +
         std::to_string(written.tv_nsec);
}

std::string stamp_of(const fs::path& path) {
  struct stat found {};
  if (lstat(path.c_str(), &found) != 0 || S_ISDIR(found.st_mode)) return "no file";
  const auto changed = find_change_time(path).value_or(fs::file_time_type()).time_since_epoch();
  return std::to_string(found.st_ino) + " " + std::to_string(found.st_size) + " " +
         std::to_string(static_cast<std::int64_t>(changed.count()));
}

}  // namespace control_room::sys
