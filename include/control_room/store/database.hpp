// SQLite behind move-only owners. Nothing here knows the schema.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "control_room/domain/project_record.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/json.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace control_room::store {

Error damaged(const fs::path& file, const std::string& cause);

class Database;

// One run of a cached statement. NULL and the empty string stand for each other, in both directions.
class Query {
 public:
  // Moves to the next row, if there is one.
  bool next();
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::string text(int column) const;
  [[nodiscard]] Json json(int column) const;

  // Parameters are numbered from 1.
  void bind(int index, std::int64_t value);
  void bind(int index, std::string_view value);

 private:
  friend class Database;
  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };
  Query(const Database& database, sqlite3_stmt* statement) : database_(&database), statement_(statement) {}

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, Reset> statement_;
};

class Database {
 public:
  Database(fs::path file, Access access);

  template <typename... Values>
  Query query(std::string_view sql, const Values&... values) {
    Query query(*this, prepare(sql));
    [[maybe_unused]] int index = 0;
    (query.bind(++index, values), ...);
    return query;
  }

  template <typename... Values>
  void execute(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
  }

  // The first column of the first row, or 0.
  template <typename... Values>
  std::int64_t integer(std::string_view sql, const Values&... values) {
    auto rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }

  void run_script(const std::string& sql);
  [[nodiscard]] std::int64_t last_row_id() const;
  [[nodiscard]] const fs::path& file() const { return file_; }

 private:
  friend class Query;
  friend class Transaction;
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  sqlite3_stmt* prepare(std::string_view sql);
  void check(int status) const;

  fs::path file_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

// Rolls back unless committed. A reading one sees a single moment throughout and blocks no writer.
class Transaction {
 public:
  Transaction(Database& database, Access access);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database* database_;
};

}  // namespace control_room::store
