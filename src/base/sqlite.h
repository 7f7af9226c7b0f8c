// The little of SQLite's C interface that Sluice uses. Failures throw Error.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace sluice {

class Statement {
 public:
  /// Steps, and tells whether there is a row.
  bool next();
  [[nodiscard]] sqlite3_stmt* get() const { return statement_.get(); }

 private:
  friend class Sqlite;
  Statement(sqlite3_stmt* statement, std::string name);

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  std::string name_;
};

class Sqlite {
 public:
  enum class Mode { Read, Write };

  /// Messages call it `name`. It waits for other processes' locks, for up to a minute.
  Sqlite(const std::string& path, Mode mode, std::string name);

  /// Exactly one statement.
  [[nodiscard]] Statement prepare(std::string_view sql) const;
  /// Any number of statements.
  void run(const char* sql) const;
  [[nodiscard]] sqlite3* get() const { return connection_.get(); }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::string name_;
};

}  // namespace sluice
