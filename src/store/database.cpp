#include "control_room/store/database.hpp"

#include <sqlite3.h>

#include "control_room/sys/fault.hpp"
#include "control_room/sys/json_fields.hpp"

namespace control_room::store {
namespace {

constexpr int busy_patience_ms = 60'000;

Error describe(int status, const std::string& file, const std::string& cause) {
  switch (status & 0xFF) {
    case SQLITE_ERROR:  // our SQL is fixed, so a table or a column is missing
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return damaged(file, cause);
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
      return {ErrorCode::StateNotWritable, "Cannot write the database " + file + ": " + cause + ".",
              "Check its permissions and its folder's. In Codex's sandbox, run control-room as one plain "
              "command: no pipe, redirection, variable or cd."};
    case SQLITE_BUSY:
      return {ErrorCode::StateBusy, "Another process has held the database " + file + " for a minute.",
              "Resume or end that process, then run the command again."};
    default:
      return {ErrorCode::StateFailed, "Cannot use the database " + file + ": " + cause + ".",
              "Check that its disk has free space, then run the command again."};
  }
}

}  // namespace

Error damaged(const fs::path& file, const std::string& cause) {
  return {ErrorCode::StateDamaged, "The database " + file.string() + " is damaged: " + cause + ".",
          "It has not been changed. Restore it from a backup, or move its folder away and run `control-room "
          "init`. Your files, branches and worktrees are not kept in it."};
}

void Query::Reset::operator()(sqlite3_stmt* statement) const { sqlite3_reset(statement); }

bool Query::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_->check(status);
  return status == SQLITE_ROW;
}

std::int64_t Query::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string Query::text(int column) const {
  const auto* bytes = sqlite3_column_text(statement_.get(), column);
  return bytes == nullptr ? "" : reinterpret_cast<const char*>(bytes);
}

Json Query::json(int column) const {
  const auto stored = text(column);
  auto value = stored.empty() ? Json() : parse_json_or_discard(stored);
  if (value.is_discarded()) throw damaged(database_->file(), "a record in it is not JSON");
  return value;
}

void Query::bind(int index, std::int64_t value) {
  database_->check(sqlite3_bind_int64(statement_.get(), index, value));
}

void Query::bind(int index, std::string_view value) {
  database_->check(sqlite3_bind_text64(statement_.get(), index, value.empty() ? nullptr : value.data(),
                                       value.size(), SQLITE_TRANSIENT,
                                       SQLITE_UTF8));  // NOLINT(performance-no-int-to-ptr)
}

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void Database::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Database::Database(fs::path file, Access access) : file_(std::move(file)) {
  sqlite3* connection = nullptr;
  const int mode = access == Access::Read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  const int status = sqlite3_open_v2(file_.c_str(), &connection, mode | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  check(status);
  sqlite3_busy_timeout(connection, busy_patience_ms);
  // A reader in Codex's sandbox cannot create the WAL's files, so they must outlive each writer.
  int persist = 1;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
}

sqlite3_stmt* Database::prepare(std::string_view sql) {
  if (const auto cached = statements_.find(sql); cached != statements_.end()) return cached->second.get();
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
  statements_.emplace(sql, statement);
  return statement;
}

void Database::run_script(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(connection_.get()); }

void Database::check(int status) const {
  if (status != SQLITE_OK) throw describe(status, file_.string(), sqlite3_errmsg(connection_.get()));
}

Transaction::Transaction(Database& database, Access access) : database_(&database) {
  // Taking the write lock up front lets SQLite wait for it; an upgrade from reading would fail at once.
  database.execute(access == Access::Write ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  if (database_ != nullptr) sqlite3_exec(database_->connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Transaction::commit() {
  database_->execute("COMMIT");
  database_ = nullptr;
  sys::fault_point("transaction committed");
}

}  // namespace control_room::store
