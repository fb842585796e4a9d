#include "control_room/engine/documents.hpp"

#include <map>
#include <set>
#include <utility>

#include "control_room/domain/input.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/git/scan.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

constexpr const char* links_kind = "document-links";

std::string fingerprint(Project& project, const std::string& path) {
  return fs::is_regular_file(project.root() / path)
             ? sys::sha256_hex(sys::find_file_text(project.root() / path).value_or(""))
             : "none";
}

// The project as it stands: the base branch, with the user's uncommitted edits.
class Present {
 public:
  Present(Project& project, git::Repository& repository)
      : repository_(repository),
        base_(git::tree_of(repository, git::find_ref(repository, project.base().ref()))),
        head_(git::tree_of(repository, git::head_commit(repository, project.primary()))),
        task_in_checkout_(project.find_checkout_holder().has_value()) {
    for (auto& change : git::scan(repository, project.primary()).changes)
      edits_[change.path] = std::move(change.after.id);
  }

  // A running task's edits to code count only once they land.
  ObjectId version_of(const std::string& path, bool is_document) {
    return edits_.contains(path) && (is_document || !task_in_checkout_)
               ? edits_.at(path)
               : git::file_at(repository_, base_, path).id;
  }
  ObjectId on_disk(const std::string& path) {
    return edits_.contains(path) ? edits_.at(path) : git::file_at(repository_, head_, path).id;
  }

 private:
  git::Repository& repository_;
  ObjectId base_;
  ObjectId head_;
  bool task_in_checkout_;
  std::map<std::string, ObjectId> edits_;
};

class Comparison {
 public:
  explicit Comparison(Project& project) : project_(project), repository_(project.primary()) {}

  git::Repository& repository() { return repository_; }

  Document examine(const std::string& path, const Json& link) {
    Document document{path, DocumentState::AwaitingImplementation, TaskId::parse(text_at(link, "task"))};
    if (document.task && project_.store().require_task(*document.task).state != TaskState::Done)
      return document;
    const auto landings = load_landings(document.task);
    // A later landing of a reopened task supersedes a confirmation.
    const bool confirmed =
        link.contains("confirmed") && link.value("landings", std::size_t{0}) == landings.size();
    if (!confirmed && landings.empty()) {
      if (document.task)
        document.state = DocumentState::Implemented;  // finished before landings were recorded
      return document;
    }

    const auto landed =
        landings.empty() ? ObjectId{} : git::tree_of(repository_, {text_at(landings.back(), "baseAfter")});
    for (const auto& file : list_covered(path, landings)) {
      const auto now = present().version_of(file, file == path);
      const auto then = confirmed ? ObjectId{text_at(link.at("confirmed"), sys::printable(file).c_str())}
                                  : git::file_at(repository_, landed, file).id;
      if (file == path && !confirmed ? document_has_changed(path, link, then) : now != then)
        document.changed.push_back(file);
    }
    document.state = document.changed.empty() ? DocumentState::Implemented : DocumentState::OutOfSync;
    return document;
  }

  void confirm(const std::string& path, Json& link) {
    const auto landings = load_landings(TaskId::parse(text_at(link, "task")));
    link["landings"] = landings.size();
    auto& versions = link["confirmed"] = Json::object();
    for (const auto& file : list_covered(path, landings))
      versions[sys::printable(file)] = present().version_of(file, file == path).hex;
  }

 private:
  Present& present() { return present_ ? *present_ : present_.emplace(project_, repository_); }

  std::vector<Json> load_landings(std::optional<TaskId> task) {
    return task ? project_.store().load_series(*task, "landing") : std::vector<Json>();
  }

  std::set<std::string> list_covered(const std::string& path, const std::vector<Json>& landings) {
    std::set<std::string> files{path};
    for (const auto& landing : landings) {
      if (text_at(landing, "commit").empty()) continue;
      const auto tree = [&](const char* key) { return git::tree_of(repository_, {text_at(landing, key)}); };
      for (auto& change : git::diff_trees(repository_, tree("baseBefore"), tree("commit")))
        files.insert(std::move(change.path));
    }
    return files;
  }

  bool document_has_changed(const std::string& path, const Json& link, const ObjectId& landed) {
    const auto as_drafted = [&](const char* key) {
      return text_at(link, key) == fingerprint(project_, path);
    };
    if (landed.empty()) return !as_drafted(link.contains("atLanding") ? "atLanding" : "atLinking");
    const auto now = present().version_of(path, true);
    return now != landed && !(as_drafted("atLanding") && present().on_disk(path) == now);
  }

  Project& project_;
  git::Repository repository_;
  std::optional<Present> present_;
};

Json load_link(Project& project, const std::string& path) {
  const auto links = project.store().load_document(store::whole_project, links_kind);
  return links.contains(path) ? links.at(path) : Json::object();
}

void save_link(Project& project, const std::string& path, Json link) {
  auto transaction = project.store().begin(Access::Write);
  auto links = project.store().load_document(store::whole_project, links_kind);
  links[path] = std::move(link);
  project.store().save_document(store::whole_project, links_kind, links);
  transaction.commit();
}

}  // namespace

std::vector<Document> list_documents(Project& project) {
  Comparison comparison(project);
  const auto globs = list_setting(project.store().load_settings(), "docs");
  std::map<std::string, Json> links;
  for (const auto& path : git::list_files(comparison.repository(), project.primary(), globs)) {
    if (sys::is_present(project.root() / path)) links[path] = Json::object();
  }
  const auto stored = project.store().load_document(store::whole_project, links_kind);
  for (const auto& [path, link] : stored.items()) links[path] = link;

  std::vector<Document> documents;
  for (const auto& [path, link] : links) {
    auto document = comparison.examine(path, link);
    // Confirming a deleted document, or never having implemented it, is the end of it.
    if (document.state == DocumentState::OutOfSync || sys::is_present(project.root() / path))
      documents.push_back(std::move(document));
  }
  return documents;
}

std::string require_document_path(Project& project, const std::string& given) {
  const auto named = (project.site().folder / given).lexically_normal();
  const auto file = fs::weakly_canonical(named.parent_path()) / named.filename();
  const auto task = project.site().worktree_task;
  const auto top =
      task && sys::is_within(file, project.worktree_of(*task)) ? project.worktree_of(*task) : project.root();
  const auto path = file.lexically_relative(top).string();
  if (sys::is_within(file, top) && !sys::is_within(file, top / ".git") &&
      (fs::is_regular_file(file) || !load_link(project, path).empty())) {
    return require_line("The path", path, limits::text);
  }
  throw Error("INVALID_ARGUMENT", sys::echo(given) + " is not a file in this project.",
              "`control-room docs` lists the documents.");
}

std::string name_after_document(const fs::path& file) {
  const auto text = sys::find_file_text(file).value_or("");
  auto name = file.stem().string();
  std::string_view closing;  // of the front matter or code block that the line is in
  bool first = true;
  std::string_view above;
  for (const auto raw : sys::split(text, '\n')) {
    const auto line = sys::trim(raw);
    const bool opens_front_matter = std::exchange(first, false) && line == "---";
    const auto title = std::exchange(above, closing.empty() && line != "---" ? line : "");
    if (!closing.empty()) {
      if (line.starts_with(closing)) closing = "";
    } else if (opens_front_matter || line.starts_with("```") || line.starts_with("~~~")) {
      closing = line.substr(0, 3);
    } else if (!title.empty() && line.size() > 1 &&
               line.find_first_not_of(line.front() == '=' ? '=' : '-') == std::string_view::npos) {
      name = title;
      break;
    } else if (const auto marks = line.find_first_not_of('#');
               marks > 0 && marks != std::string_view::npos && line[marks] == ' ') {
      const auto bare = line.substr(0, line.find_last_not_of('#') + 1);
      name = sys::trim((bare.ends_with(' ') ? bare : line).substr(marks));
      break;
    }
  }
  return require_name(sys::shorten(sys::printable(name), limits::name - 3));
}

void note_documents_at_landing(Project& project, TaskId task) {
  auto links = project.store().load_document(store::whole_project, links_kind);
  if (links.is_null()) return;
  for (const auto& [path, link] : links.items()) {
    if (text_at(link, "task") == task.text()) link["atLanding"] = fingerprint(project, path);
  }
  project.store().save_document(store::whole_project, links_kind, links);
}

void link_document(Project& project, const std::string& path, TaskId task) {
  if (text_at(load_link(project, path), "task") != task.text())
    save_link(project, path, {{"task", task.text()}, {"atLinking", fingerprint(project, path)}});
}

void confirm_document(Project& project, const std::string& path) {
  auto link = load_link(project, path);
  const auto linked = TaskId::parse(text_at(link, "task"));
  if (linked && project.store().require_task(*linked).state == TaskState::Canceled) link = Json::object();
  if (const auto id = TaskId::parse(text_at(link, "task"));
      id && project.store().require_task(*id).state != TaskState::Done) {
    throw Error("WRONG_STATE", path + " is linked to " + id->text() + ", which is not done.",
                "Confirm it after that task has landed.");
  }
  Comparison(project).confirm(path, link);
  save_link(project, path, std::move(link));
}

}  // namespace control_room::engine
