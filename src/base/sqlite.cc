#include "base/sqlite.h"

#include <sqlite3.h>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {

Statement::Statement(sqlite3_stmt* statement, std::string name)
    : statement_(statement, sqlite3_finalize), name_(std::move(name)) {}

bool Statement::next() {
  const int code = sqlite3_step(get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) fail("{}: {}", name_, sqlite3_errmsg(sqlite3_db_handle(get())));
  return code == SQLITE_ROW;
}

Sqlite::Sqlite(const std::string& path, Mode mode, std::string name)
    : connection_(nullptr, sqlite3_close_v2), name_(std::move(name)) {
  sqlite3* connection = nullptr;
  const int flags =
      SQLITE_OPEN_NOMUTEX | (mode == Mode::Read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  const int code = sqlite3_open_v2(path.c_str(), &connection, flags, nullptr);
  connection_.reset(connection);
  if (code != SQLITE_OK) fail("{}: {}", name_, sqlite3_errstr(code));
  sqlite3_busy_timeout(connection, 60'000);
  // Otherwise a mistyped "name" is silently a string.
  sqlite3_db_config(connection, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
}

Statement Sqlite::prepare(std::string_view sql) const {
  sqlite3_stmt* statement = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(get(), sql.data(), static_cast<int>(sql.size()), &statement, &rest) != SQLITE_OK)
    fail("{}: {}", name_, sqlite3_errmsg(get()));
  Statement prepared(statement, name_);
  if (statement == nullptr || !trim_unicode(sql.substr(rest - sql.data())).empty())
    fail("{}: expected exactly one SQL statement", name_);
  return prepared;
}

void Sqlite::run(const char* sql) const {
  if (sqlite3_exec(get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) fail("{}: {}", name_, sqlite3_errmsg(get()));
}

}  // namespace sluice
