#include "differential_editor.hpp"

#include <algorithm>
#include <array>

#include "control_room/sys/text.hpp"

namespace control_room::test {
namespace {

// Few names, so that two editors often choose the same one. Some sort on either side of "lib/".
constexpr std::array names{"lib",   "lib.c", "lib-x",     "lib0", "doc",  "out",
                           "x.log", "k.log", "two words", "-n",   "設計", "[a]*"};
constexpr std::array ignore_rules{"*.log\n",  "*.log\n!k.log\n", "out/\n",
                                  "!*.log\n", "/lib*\n!lib.c\n", "doc\n"};
constexpr std::size_t lines_per_file = 12;

}  // namespace

RandomEditor::RandomEditor(fs::path folder, std::mt19937::result_type seed)
    : top_(std::move(folder)), random_(seed) {
  fs::create_directories(top_);
}

std::vector<fs::path> RandomEditor::list(fs::file_type type) const {
  std::vector<fs::path> found;
  for (const auto& entry : fs::recursive_directory_iterator(top_)) {
    if (sys::type_of(entry.path()) == type && entry.path().filename() != ".gitignore")
      found.push_back(entry.path());
  }
  std::sort(found.begin(), found.end());
  return found;
}

fs::path RandomEditor::pick(fs::file_type type) {
  const auto found = list(type);
  return found.empty() ? fs::path() : found[below(found.size())];
}

fs::path RandomEditor::pick_folder_or_top() {
  auto folders = list(fs::file_type::directory);
  folders.push_back(top_);
  return folders[below(folders.size())];
}

fs::path RandomEditor::pick_free_name() {
  auto path = pick_folder_or_top();
  path /= names.at(below(names.size()));
  while (sys::is_present(path)) path += "2";
  return path;
}

// Long and distinct enough for Git to follow through a rename.
std::string RandomEditor::make_text() {
  std::string text;
  for (std::size_t line = 0; line < lines_per_file; ++line)
    text += "line " + std::to_string(random_()) + "\n";
  return text;
}

void RandomEditor::tell(const char* verb, const fs::path& path) {
  story_ += std::string(verb) + " " + path.lexically_relative(top_).string() + "; ";
}

void RandomEditor::add_files(int count) {
  for (int added = 0; added < count; ++added) {
    auto file = pick_free_name();
    if (below(3) == 0) {
      fs::create_directory(file);
      file /= names.at(below(names.size()));
    }
    const auto prefix = below(5) == 0 ? std::string("\0\xFF\r\n", 4) : "";
    sys::write_file(file, prefix + make_text());
    tell(prefix.empty() ? "add" : "add binary", file);
  }
}

void RandomEditor::edit(int count) {
  for (int done = 0; done < count; ++done) edit_once();
}

void RandomEditor::edit_once() {
  const auto choice = below(12);
  if (choice == 0) {
    const auto file = pick_folder_or_top() / ".gitignore";
    sys::write_file(file, ignore_rules.at(below(ignore_rules.size())));
    return tell("write", file);
  }
  if (const auto link = pick(fs::file_type::symlink); choice == 1 && !link.empty()) {
    fs::remove(link);
    const bool to_folder = below(2) == 0;
    if (to_folder) fs::create_directory(link);
    sys::write_file(to_folder ? link / "lib.c" : link, make_text());
    return tell(to_folder ? "link to folder" : "link to file", link);
  }
  if (const auto folder = pick(fs::file_type::directory); choice >= 2 && choice <= 3 && !folder.empty())
    return edit_folder(folder);
  if (const auto file = pick(fs::file_type::regular); choice >= 6 && !file.empty()) return edit_file(file);
  add_files(1);
}

void RandomEditor::edit_file(const fs::path& file) {
  switch (below(9)) {
    case 0:
      fs::remove(file);
      return tell("delete", file);
    case 1:
      fs::permissions(file, fs::status(file).permissions() ^ fs::perms::owner_exec);
      return tell("change mode of", file);
    case 2:
      fs::remove(file);
      fs::create_symlink(names.at(below(names.size())), file);
      return tell("file to link", file);
    case 3:
      fs::remove(file);
      fs::create_directory(file);
      sys::write_file(file / "lib.c", make_text());
      return tell("file to folder", file);
    case 4:
      change_line(file);
      [[fallthrough]];
    case 5:
      return rename(file);
    default:
      return change_line(file);
  }
}

void RandomEditor::edit_folder(const fs::path& folder) {
  const auto choice = below(5);
  if (choice >= 3) return rename(folder);
  if (choice == 2) {
    // The old paths still resolve, through the link.
    auto target = folder;
    while (sys::is_present(target)) target += "2";
    fs::rename(folder, target);
    fs::create_symlink(target.filename(), folder);
    return tell("folder to link", folder);
  }
  fs::remove_all(folder);
  if (choice == 1) sys::write_file(folder, make_text());
  tell(choice == 1 ? "folder to file" : "delete folder", folder);
}

void RandomEditor::change_line(const fs::path& file) {
  const auto text = sys::find_file_text(file).value_or("");
  const auto parts = sys::split(text, '\n');
  Words lines(parts.begin(), parts.end());
  const auto at = below(lines.size());
  lines[at] = "changed " + std::to_string(random_());
  sys::write_file(file, sys::join(lines, "\n") + "\n");
  tell("edit", file);
}

void RandomEditor::rename(const fs::path& path) {
  const auto target = pick_free_name();
  if (sys::is_within(target, path)) return;
  fs::rename(path, target);
  tell("rename", path);
  tell("as", target);
}

}  // namespace control_room::test
