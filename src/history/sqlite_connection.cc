#include <sqlite3.h>
#include <sys/stat.h>

#include <map>
#include <system_error>

#include "base/fail.h"
#include "base/os/file_status.h"
#include "base/sqlite.h"
#include "history/connection.h"

namespace sluice::history {
namespace {

constexpr size_t kMostPrepared = 256;

void bind(sqlite3_stmt* statement, int position, const SqlValue& value) {
  if (const auto* number = std::get_if<int64_t>(&value)) {
    sqlite3_bind_int64(statement, position, *number);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    sqlite3_bind_text64(statement, position, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8);
  } else {
    sqlite3_bind_null(statement, position);
  }
}

SqlValue value_in(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return int64_t{sqlite3_column_int64(statement, column)};
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  return std::string(text, sqlite3_column_bytes(statement, column));
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(const std::string& path, const std::string& name)
      : path_(path), database_(path, Sqlite::Mode::Write, name) {
    // What is deleted or hidden must not linger in the file's free pages.
    database_.run("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
  }

  void copy_from(const Sqlite& other, const std::string& name) {
    sqlite3_backup* copying = sqlite3_backup_init(database_.get(), "main", other.get(), "main");
    const int code = copying != nullptr ? sqlite3_backup_step(copying, -1) : SQLITE_ERROR;
    sqlite3_backup_finish(copying);
    if (code != SQLITE_DONE) fail("{}: {}", name, sqlite3_errstr(code));
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::Sqlite; }

  void begin(Access access) override { database_.run(access == Access::Write ? "BEGIN IMMEDIATE" : "BEGIN"); }

  void roll_back() override { database_.run("ROLLBACK"); }

  std::vector<Row> query(std::string_view sql, const std::vector<SqlValue>& values) override {
    auto known = prepared_.find(sql);
    if (known == prepared_.end()) {
      // Some statements hold a list of numbers, and a service keeps its connections for months.
      if (prepared_.size() >= kMostPrepared) prepared_.clear();
      known = prepared_.emplace(sql, database_.prepare(sql)).first;
    }
    Statement& statement = known->second;
    sqlite3_reset(statement.get());
    for (size_t i = 0; i < values.size(); ++i) bind(statement.get(), static_cast<int>(i) + 1, values[i]);
    std::vector<Row> rows;
    while (statement.next()) {
      Row& row = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(statement.get()); ++column)
        row.values.push_back(value_in(statement.get(), column));
    }
    return rows;
  }

  void run_script(const std::string& sql) override { database_.run(sql.c_str()); }

  std::string state() override { return std::to_string(query("PRAGMA data_version", {}).at(0).number(0)); }

  std::optional<std::string> make_private() override {
    if (path_ == ":memory:") return std::nullopt;
    // The journal of this transaction may be there already. Later ones take the database's mode.
    for (const std::string& path : {path_, path_ + "-journal"}) {
      const std::optional<os::FileStatus> file = os::status_of(path);
      const bool others_may_read = file && (file->mode & (S_IRWXG | S_IRWXO)) != 0;
      if (others_may_read && chmod(path.c_str(), file->mode & S_IRWXU) != 0)
        return std::generic_category().message(errno);
    }
    return std::nullopt;
  }

 private:
  std::string path_;
  Sqlite database_;
  std::map<std::string, Statement, std::less<>> prepared_;
};

}  // namespace

std::unique_ptr<Connection> connect_to_sqlite(const std::string& path, const std::string& name) {
  return std::make_unique<SqliteConnection>(path, name);
}

std::unique_ptr<Connection> copy_of_sqlite(const std::string& path, const std::string& name) {
  auto copy = std::make_unique<SqliteConnection>(":memory:", name);
  copy->copy_from(Sqlite(path, Sqlite::Mode::Read, name), name);
  return copy;
}

}  // namespace sluice::history
