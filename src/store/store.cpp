// Opening a store, and the rows that belong to the project as a whole.
#include "control_room/store/store.hpp"

#include <fcntl.h>

#include "control_room/sys/descriptor.hpp"
#include "schema.hpp"

namespace control_room::store {
namespace {

// An emptied WAL saves the next reader from replaying it.
constexpr const char* writer_settings = "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 0";

Format peek_format(Database& database) {
  const Transaction moment(database, Access::Read);
  return read_format(database);
}

void use_wal(Database& database) {
  // Changing the journal mode ignores the busy timeout, and several callers may arrive at once.
  const auto attempt = [&] {
    try {
      database.execute("PRAGMA journal_mode = WAL");
      return true;
    } catch (const Error& failure) {
      if (failure.code() != ErrorCode::StateBusy) throw;
      return false;
    }
  };
  if (!sys::wait_until(attempt, std::chrono::seconds(10))) database.execute("PRAGMA journal_mode = WAL");
}

}  // namespace

std::optional<Store> Store::open(const fs::path& file, Access access, const Branch& checked_out) {
  if (!fs::exists(file)) return std::nullopt;
  Store store(std::make_unique<Database>(file, access));
  auto& database = *store.database_;
  const auto format = peek_format(database);
  if (format == Format::Empty) return std::nullopt;
  if (access == Access::Write) database.run_script(writer_settings);
  if (format == Format::Current) return store;

  if (access == Access::Read) {
    throw Error(ErrorCode::StateNeedsConversion,
                std::string("This project's state was written by ") +
                    (format == Format::Node ? "the Node ControlRoom." : "an older ControlRoom."),
                std::string("Run `control-room settle` once to convert it") +
                    (format == Format::Node ? "; a backup is kept beside it." : "."));
  }
  use_wal(database);
  auto transaction = store.begin(Access::Write);
  try {
    if (read_format(database) == Format::Node) store.convert_node_state(checked_out);
  } catch (const std::exception& failure) {
    if (const auto cause = Error::from(failure);
        cause.code() != ErrorCode::Internal && cause.code() != ErrorCode::InvalidArgument)
      throw;
    throw damaged(file,
                  std::string("a row of the Node ControlRoom's cannot be read (") + failure.what() + ")");
  }
  migrate(database);
  transaction.commit();
  return store;
}

fs::path Store::peek_root(const fs::path& file) {
  try {
    Database database(file, Access::Read);
    auto row = database.query("SELECT root FROM project");
    return row.next() ? row.text(0) : "";
  } catch (const Error&) {
    return {};
  }
}

bool Store::create(const fs::path& file, const ProjectRecord& project) {
  sys::create_private_folders(file.parent_path());
  sys::Descriptor::open(file, O_WRONLY | O_CREAT, 0600);  // SQLite gives its other files the same mode
  Store store(std::make_unique<Database>(file, Access::Write));
  auto& database = *store.database_;
  use_wal(database);
  database.run_script(writer_settings);

  auto transaction = store.begin(Access::Write);
  if (read_format(database) != Format::Empty) return false;
  migrate(database);
  store.save_project(project);
  transaction.commit();
  return true;
}

std::vector<std::string> Store::check_integrity() {
  std::vector<std::string> complaints;
  for (auto rows = database_->query("PRAGMA quick_check(5)"); rows.next();) {
    if (rows.text(0) != "ok") complaints.push_back(rows.text(0));
  }
  return complaints;
}

std::int64_t Store::version() { return database_->integer("PRAGMA data_version"); }

ProjectRecord Store::load_project() {
  auto row =
      database_->query("SELECT root, console_thread, base_branch, next_task, checkout_obstacle FROM project");
  if (!row.next()) throw damaged(file(), "its project is missing");
  return {row.text(0), row.text(1), {row.text(2)}, {row.integer(3)}, row.text(4)};
}

void Store::save_project(const ProjectRecord& project) {
  database_->execute(
      "REPLACE INTO project(rowid, root, console_thread, base_branch, next_task, checkout_obstacle) "
      "VALUES(1, ?, ?, ?, ?, ?)",
      project.root.string(), project.console_thread, project.base.name, project.next_task.number,
      project.checkout_obstacle);
}

std::map<std::string, std::string> Store::load_settings() {
  std::map<std::string, std::string> settings;
  for (auto rows = database_->query("SELECT name, value FROM setting"); rows.next();) {
    settings[rows.text(0)] = rows.text(1);
  }
  return settings;
}

void Store::save_setting(const std::string& name, const std::string& value) {
  if (value.empty()) {
    database_->execute("DELETE FROM setting WHERE name = ?", name);
  } else {
    database_->execute("REPLACE INTO setting VALUES(?, ?)", name, value);
  }
}

std::optional<Exclusion> Store::find_exclusion(const std::string& thread) {
  auto row = database_->query("SELECT reason, created_at FROM exclusion WHERE thread = ?", thread);
  return row.next() ? std::optional(Exclusion{row.text(0), row.text(1)}) : std::nullopt;
}

void Store::add_exclusion(const std::string& thread, const std::string& reason) {
  database_->execute("INSERT OR IGNORE INTO exclusion VALUES(?, ?, ?)", thread, reason, sys::timestamp());
}

void Store::remove_exclusion(const std::string& thread) {
  database_->execute("DELETE FROM exclusion WHERE thread = ?", thread);
}

}  // namespace control_room::store
