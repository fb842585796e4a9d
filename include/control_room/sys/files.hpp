#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace control_room {

namespace fs = std::filesystem;

namespace sys {

// Nothing if there is no such file.
std::optional<std::string> find_file_text(const fs::path& file);
// For scratch files: a crash may leave it half written.
void write_file(const fs::path& file, std::string_view text);
// A crash or a power cut leaves the old text or the new. An existing file keeps its permissions.
void replace_file(const fs::path& file, std::string_view text);
// Waits until those of `paths` that exist are on the disk. They go side by side, so that the file system can
// cover many with one write of its journal.
void flush_to_disk(const std::vector<fs::path>& paths);
// Gives `target`, which must not exist, the content and time of `source`. False if it does exist.
bool link_or_copy(const fs::path& source, const fs::path& target);
// Renames, making the target's folder first.
void move_path(const fs::path& source, const fs::path& target);
// Removes the folder that held `path`, and its parents short of `top`, for as long as they are empty.
void remove_empty_parents(const fs::path& path, const fs::path& top);
void create_private_folders(const fs::path& folder);

// Where writing to `path` would write, even if that file does not exist yet.
fs::path follow_links(fs::path path);
// Whether a server is listening on that Unix socket.
bool accepts_connections(const fs::path& socket);

// These do not follow a final symbolic link.
fs::file_type type_of(const fs::path& path);
bool is_present(const fs::path& path);
// Whether `path` is `folder` or lies below it, by spelling alone.
bool is_within(const fs::path& path, const fs::path& folder);

// When the file last changed in any way, by its file system's clock. No program can set that back.
std::optional<fs::file_time_type> find_change_time(const fs::path& path);
// Differs once the file has been written or replaced, unless that happened within one tick of that clock.
std::string stamp_of(const fs::path& path);
// Stays the same when the file or folder is renamed, and has no space in it. Empty if there is none.
std::string identity_of(const fs::path& path);

}  // namespace sys
}  // namespace control_room
