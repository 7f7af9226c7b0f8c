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

void Statement::reset() { sqlite3_reset(get()); }
void Statement::bind(int position, int64_t number) { sqlite3_bind_int64(get(), position, number); }

void Statement::bind(int position, std::optional<uint64_t> number) {
  if (number) return bind(position, static_cast<int64_t>(*number));
  sqlite3_bind_null(get(), position);
}

void Statement::bind(int position, std::string_view text) {
  sqlite3_bind_text64(get(), position, text.empty() ? "" : text.data(), text.size(), SQLITE_TRANSIENT,
                      SQLITE_UTF8);  // NOLINT(performance-no-int-to-ptr)
}

int64_t Statement::integer(int column) const { return sqlite3_column_int64(get(), column); }

std::optional<uint64_t> Statement::count(int column) const {
  if (sqlite3_column_type(get(), column) == SQLITE_NULL) return std::nullopt;
  return integer(column);
}

std::string Statement::text(int column) const {
  const unsigned char* text = sqlite3_column_text(get(), column);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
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
