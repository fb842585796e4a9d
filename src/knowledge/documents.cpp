#include "control_room/knowledge/documents.hpp"

#include <map>
#include <set>
#include <utility>

#include "control_room/domain/input.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/git/scan.hpp"
#include "control_room/records/knowledge_records.hpp"
#include "control_room/records/landing_record.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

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
        task_in_checkout_(project.find_task_with_files_in_checkout().has_value()) {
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

  Document examine(const std::string& path, const DocumentLink& link) {
    Document document{path, DocumentState::AwaitingImplementation, link.task};
    if (document.task && project_.require_task(*document.task).state != TaskState::Done) return document;
    const auto landings = landings_of(document.task);
    // A later landing of a reopened task supersedes a confirmation.
    const bool confirmed = link.confirmed && link.landings == landings.size();
    if (!confirmed && landings.empty()) {
      if (document.task)
        document.state = DocumentState::Implemented;  // finished before landings were recorded
      return document;
    }

    const auto landed = landings.empty() ? ObjectId{} : git::tree_of(repository_, landings.back().base_after);
    auto versions = link.confirmed.value_or(std::map<std::string, ObjectId>());
    for (const auto& file : list_covered(path, landings)) {
      const auto now = present().version_of(file, file == path);
      const auto then =
          confirmed ? versions[sys::printable(file)] : git::file_at(repository_, landed, file).id;
      if (file == path && !confirmed ? document_has_changed(path, link, then) : now != then)
        document.changed.push_back(file);
    }
    document.state = document.changed.empty() ? DocumentState::Implemented : DocumentState::OutOfSync;
    return document;
  }

  void confirm(const std::string& path, DocumentLink& link) {
    const auto landings = landings_of(link.task);
    link.landings = landings.size();
    auto& versions = link.confirmed.emplace();
    for (const auto& file : list_covered(path, landings))
      versions[sys::printable(file)] = present().version_of(file, file == path);
  }

 private:
  Present& present() { return present_ ? *present_ : present_.emplace(project_, repository_); }

  std::vector<LandingRecord> landings_of(std::optional<TaskId> task) {
    return task ? load_landings(project_, *task) : std::vector<LandingRecord>();
  }

  std::set<std::string> list_covered(const std::string& path, const std::vector<LandingRecord>& landings) {
    std::set<std::string> files{path};
    for (const auto& landing : landings) {
      if (landing.commit.empty()) continue;
      for (auto& change : git::diff_trees(repository_, git::tree_of(repository_, landing.base_before),
                                          git::tree_of(repository_, landing.commit)))
        files.insert(std::move(change.path));
    }
    return files;
  }

  bool document_has_changed(const std::string& path, const DocumentLink& link, const ObjectId& landed) {
    const auto reads_as = [&](const std::string& hash) { return hash == fingerprint(project_, path); };
    if (landed.empty()) return !reads_as(link.at_landing.empty() ? link.at_linking : link.at_landing);
    const auto now = present().version_of(path, true);
    return now != landed && !(reads_as(link.at_landing) && present().on_disk(path) == now);
  }

  Project& project_;
  git::Repository repository_;
  std::optional<Present> present_;
};

DocumentLink load_link(Project& project, const std::string& path) {
  return load_document_links(project)[path];
}

void save_link(Project& project, const std::string& path, DocumentLink link) {
  auto transaction = project.store().begin(Access::Write);
  auto links = load_document_links(project);
  links[path] = std::move(link);
  save_document_links(project, links);
  transaction.commit();
}

}  // namespace

std::vector<Document> list_documents(Project& project) {
  Comparison comparison(project);
  const auto globs = list_setting(project.load_settings(), "docs");
  auto links = load_document_links(project);
  for (const auto& path : git::list_files(comparison.repository(), project.primary(), globs)) {
    if (sys::is_present(project.root() / path)) links.try_emplace(path);
  }

  std::vector<Document> documents;
  for (const auto& [path, link] : links) {
    auto document = comparison.examine(path, link);
    // A deleted document is listed only while it is out of sync.
    if (document.state == DocumentState::OutOfSync || sys::is_present(project.root() / path))
      documents.push_back(std::move(document));
  }
  return documents;
}

std::string require_document_path(Project& project, const std::string& given) {
  const auto named = (project.location().folder / given).lexically_normal();
  const auto file = fs::weakly_canonical(named.parent_path()) / named.filename();
  const auto task = project.location().worktree_task;
  const auto top =
      task && sys::is_within(file, project.worktree_of(*task)) ? project.worktree_of(*task) : project.root();
  const auto path = file.lexically_relative(top).string();
  if (sys::is_within(file, top) && !sys::is_within(file, top / ".git") &&
      (fs::is_regular_file(file) || load_document_links(project).contains(path))) {
    return require_line("The path", path, limits::text);
  }
  throw Error(ErrorCode::InvalidArgument, sys::echo(given) + " is not a file in this project.",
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
  auto links = load_document_links(project);
  if (links.empty()) return;
  for (auto& [path, link] : links) {
    if (link.task == task) link.at_landing = fingerprint(project, path);
  }
  save_document_links(project, links);
}

void link_document(Project& project, const std::string& path, TaskId task) {
  if (load_link(project, path).task != task)
    save_link(project, path, {.task = task, .at_linking = fingerprint(project, path)});
}

void confirm_document(Project& project, const std::string& path) {
  auto link = load_link(project, path);
  const auto linked = link.task;
  if (linked && project.require_task(*linked).state == TaskState::Canceled) link = {};
  if (const auto id = link.task; id && project.require_task(*id).state != TaskState::Done) {
    throw Error(ErrorCode::WrongState, path + " is linked to " + id->text() + ", which is not done.",
                "Confirm it after that task has landed.");
  }
  Comparison(project).confirm(path, link);
  save_link(project, path, std::move(link));
}

}  // namespace control_room
