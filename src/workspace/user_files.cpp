#include "control_room/workspace/user_files.hpp"

#include <unistd.h>

#include <algorithm>

#include "control_room/git/scan.hpp"
#include "control_room/project/file_kinds.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {

namespace {

constexpr std::size_t most_entries_in_a_folder = 500;
constexpr std::size_t most_entries_read = 2000;
constexpr std::size_t most_examined = 500;
constexpr std::size_t most_copies = 200;
constexpr std::uintmax_t largest_copy = 1 << 20;
constexpr std::uintmax_t most_copied_bytes = 8 << 20;

fs::path folder_for(const git::Checkout& primary, const std::string& name) {
  return git::own_folder(primary) / "user-files" / name;
}

// Puts the first `count` in order. Files such as .env are the ones most missed, and then those near the top.
void put_likeliest_first(std::vector<std::string>& paths, std::size_t count) {
  std::vector<std::pair<std::ptrdiff_t, std::size_t>> ranks;
  ranks.reserve(paths.size());
  for (const std::string_view path : paths) {
    const auto name = path.substr(path.find_last_of('/', path.size() - 2) + 1);
    ranks.emplace_back(name.starts_with('.') ? -1 : std::count(path.begin(), path.end() - 1, '/'),
                       ranks.size());
  }
  std::partial_sort(ranks.begin(), ranks.begin() + static_cast<std::ptrdiff_t>(std::min(count, ranks.size())),
                    ranks.end());
  std::vector<std::string> ordered;
  ordered.reserve(paths.size());
  for (const auto& [rank, at] : ranks) ordered.push_back(std::move(paths[at]));
  paths = std::move(ordered);
}

std::vector<std::string> open_small_folders(const git::Checkout& checkout, std::vector<std::string> paths) {
  std::vector<std::string> items;
  std::vector<std::string> folders;
  for (auto& path : paths) (path.ends_with('/') ? folders : items).push_back(std::move(path));
  put_likeliest_first(folders, most_entries_read);
  auto left = most_entries_read;
  for (const auto& folder : folders) {
    auto budget = std::min(left, most_entries_in_a_folder);
    left -= budget;
    const auto files = budget == 0 ? std::nullopt : list_small_folder(checkout, folder, budget);
    left += budget;
    for (auto& item : files.value_or(std::vector{folder})) items.push_back(std::move(item));
  }
  return items;
}

std::optional<std::uintmax_t> find_size(const fs::path& file) {
  std::error_code failure;
  const auto type = fs::symlink_status(file, failure).type();
  if (type == fs::file_type::symlink) return 0;
  return type == fs::file_type::regular ? std::optional(fs::file_size(file, failure)) : std::nullopt;
}

// Putting back an old copy would damage a database that is in use, and would be of no use for build output.
bool is_safe_to_put_back(const fs::path& file, const UserFile& item) {
  if (fs::is_symlink(file)) return true;
  const auto text = sys::find_file_text(file).value_or("");
  if (text.find('\0') == std::string::npos) return !item.was_ignored || !looks_generated(item.path);
  return !item.was_ignored && !text.starts_with("SQLite format") && !item.path.ends_with("-wal") &&
         !item.path.ends_with("-shm");
}

void copy_small_files(const fs::path& from, const fs::path& to, std::vector<UserFile>& items) {
  std::size_t count = 0;
  std::uintmax_t bytes = 0;
  for (auto& item : items) {
    const auto size = count < most_copies ? find_size(from / item.path) : std::nullopt;
    if (!size || *size > largest_copy || bytes + *size > most_copied_bytes ||
        (*size > 0 && access((from / item.path).c_str(), R_OK) != 0) ||
        !is_safe_to_put_back(from / item.path, item))
      continue;
    copy_over(from / item.path, to / item.path);
    item.copy_size = size;
    bytes += *size;
    ++count;
  }
}

// <! if it was ignored, else ?><the size of its copy, if any> <its identity> <path>
std::string write_item(const UserFile& item) {
  return (item.was_ignored ? "!" : "?") + (item.copy_size ? std::to_string(*item.copy_size) : "") + " " +
         item.identity + " " + item.path + '\0';
}

UserFile read_item(std::string_view record) {
  const auto first = record.find(' ');
  const auto second = record.find(' ', first + 1);
  UserFile item{std::string(record.substr(second + 1)), record.starts_with('!')};
  if (first > 1) item.copy_size = parse_positive(record.substr(1, first - 1)).value_or(0);
  item.identity = record.substr(first + 1, second - first - 1);
  return item;
}

}  // namespace

void record_user_files(git::Repository& repository, const std::string& name,
                       std::vector<std::string> untracked) {
  const auto& primary = repository.primary();
  const auto folder = folder_for(primary, name);
  fs::remove_all(folder);
  sys::create_private_folders(folder);

  auto paths = open_small_folders(primary, std::move(untracked));
  put_likeliest_first(paths, most_examined);
  const auto rest = paths.begin() + static_cast<std::ptrdiff_t>(std::min(paths.size(), most_examined));
  const auto listed = git::filter_ignored(repository, primary, {paths.begin(), rest});
  const std::set<std::string> ignored(listed.begin(), listed.end());
  std::vector<UserFile> examined;
  std::for_each(paths.begin(), rest, [&](const std::string& path) {
    examined.push_back({path, ignored.contains(path), std::nullopt, sys::identity_of(primary.folder / path)});
  });
  copy_small_files(primary.folder, folder / "copies", examined);

  std::string list;
  for (const auto& item : examined) list += write_item(item);
  std::for_each(rest, paths.end(), [&](std::string& path) { list += write_item({std::move(path)}); });
  sys::write_file(folder / "list", list);
  repository.note_file(folder / "list");
  repository.note_file(folder);
}

UserFiles::UserFiles(const git::Checkout& primary, const WorkspaceRecord& record)
    : checkout_(primary.folder), started_at_(record.started_at) {
  for (const auto& path : record.moved_user_files) items_[path] = {path};
  for (const auto& path : record.format2_ignored) {
    for (const auto& name : {path, path + "/"}) items_[name] = {name, true};
  }
  if (record.user_files.empty()) return;
  folder_ = folder_for(primary, record.user_files);
  const auto list = sys::find_file_text(folder_ / "list");
  if (!list) {
    items_[""] = {};  // with no list, any file may be the user's
    return;
  }
  for (const auto text : sys::split(*list, '\0')) {
    auto item = read_item(text);
    // The copies are not flushed, so a power cut may have emptied one.
    if (item.copy_size && item.copy_size == find_size(copy_of(item.path))) {
      copied_.push_back(item.path);
    } else {
      item.copy_size.reset();
    }
    if (!item.identity.empty()) paths_by_identity_[item.identity] = item.path;
    auto path = item.path;
    items_.insert_or_assign(std::move(path), std::move(item));
  }
}

const UserFile* UserFiles::find(const std::string& path) const {
  if (items_.empty()) return nullptr;
  auto item = items_.find(path);
  for (auto end = path.size(); item == items_.end() && end > 0;) {
    end = end < 2 ? 0 : path.rfind('/', end - 2) + 1;
    item = items_.find(path.substr(0, end));
  }
  return item == items_.end() ? find_renamed(path) : &item->second;
}

const UserFile* UserFiles::find_renamed(const std::string& path) const {
  if (paths_by_identity_.empty()) return nullptr;
  auto names = git::folders_above(path);
  names.push_back(path);
  for (const auto& name : names) {
    const auto known = paths_by_identity_.find(sys::identity_of(checkout_ / name));
    if (known != paths_by_identity_.end()) return &items_.at(known->second);
  }
  return nullptr;
}

bool UserFiles::is_unchanged(const std::string& path) const {
  const auto item = items_.find(path);
  // The checkout's time says nothing of a file that has been moved to a worktree.
  if (folder_.empty() && item != items_.end() && !item->second.was_ignored) return false;
  if (sys::find_change_time(checkout_ / path).value_or(started_at_) < started_at_) return true;
  return item != items_.end() && item->second.copy_size && have_same_content(checkout_ / path, copy_of(path));
}

std::vector<std::string> UserFiles::list_replaced() const {
  auto paths = copied_;
  std::erase_if(paths, [&](const std::string& path) { return is_unchanged(path); });
  std::sort(paths.begin(), paths.end());
  return paths;
}

void UserFiles::discard() const {
  if (!folder_.empty()) fs::remove_all(folder_);
}

bool have_same_content(const fs::path& left, const fs::path& right) {
  const auto size = find_size(left);
  if (!size || size != find_size(right) || sys::type_of(left) != sys::type_of(right)) return false;
  return fs::is_symlink(left) ? fs::read_symlink(left) == fs::read_symlink(right)
                              : sys::find_file_text(left) == sys::find_file_text(right);
}

void copy_over(const fs::path& source, const fs::path& target) {
  fs::create_directories(target.parent_path());
  fs::remove(target);
  fs::copy(source, target, fs::copy_options::copy_symlinks);
}

}  // namespace control_room
