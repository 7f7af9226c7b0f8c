// A SQLite table as a source. It uses SQLite's own interface, since each value of a column may have its own type and
// the ADBC driver refuses, or rewrites, such a column.
#include <re2/re2.h>
#include <sqlite3.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <optional>

#include "base/fail.h"
#include "base/sqlite.h"
#include "base/text.h"
#include "connect/driver_errors.h"
#include "connect/drivers.h"
#include "table/names.h"

namespace sluice {
namespace {

/// SQLite stores these as integers and text, so only a column's declared type tells them.
Kind kind_declared(const std::string& type) {
  if (type.starts_with("bool")) return Kind::Boolean;
  return type == "date"                                        ? Kind::Date
         : type.starts_with("timestamp") || type == "datetime" ? Kind::Timestamp
                                                               : Kind::Any;
}

/// The same query with each "name" in backticks, which SQLite never takes for a string.
std::string with_strict_names(std::string_view sql) {
  static const RE2 token(R"re((?s)("(?:[^"]|"")*"|'[^']*'|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|.))re", RE2::Latin1);
  std::string out;
  for (std::string text; RE2::Consume(&sql, token, &text);) {
    if (text.size() > 1 && text[0] == '"') {
      std::string name = text.substr(1, text.size() - 2);
      RE2::GlobalReplace(&name, "\"\"", "\"");
      RE2::GlobalReplace(&name, "`", "``");
      text = format("`{}`", name);
    }
    out += text;
  }
  return out;
}

/// Limits each wait for a connection's lock, and for its next row.
class Timeout {
 public:
  /// `seconds` is ReadOptions::timeout_seconds.
  Timeout(sqlite3* connection, std::optional<int64_t> seconds) : seconds_(seconds.value_or(kSecondsForLock)) {
    const bool for_ever = seconds_ == 0 || seconds_ > INT_MAX / 1000;
    sqlite3_busy_timeout(connection, for_ever ? INT_MAX : static_cast<int>(seconds_ * 1000));
    const auto should_stop = [](void* self) { return static_cast<Timeout*>(self)->has_run_out() ? 1 : 0; };
    if (seconds && !for_ever) sqlite3_progress_handler(connection, kStepsBetweenLooks, should_stop, this);
  }
  Timeout(const Timeout&) = delete;
  Timeout& operator=(const Timeout&) = delete;

  void restart() { waiting_since_.reset(); }
  [[nodiscard]] int64_t seconds() const { return seconds_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int64_t kSecondsForLock = 60;
  static constexpr int kStepsBetweenLooks = 1000;

  /// The clock starts at the first look, so that a quick row does not read it.
  bool has_run_out() {
    const Clock::time_point now = Clock::now();
    if (!waiting_since_) waiting_since_ = now;
    return now - *waiting_since_ >= std::chrono::seconds(seconds_);
  }

  int64_t seconds_;
  std::optional<Clock::time_point> waiting_since_;
};

class SqliteSource : public Source {
 public:
  SqliteSource(const std::string& path, const std::string& table, const OpenRequest& open_request)
      : database_(path, Sqlite::Mode::Read, path),
        timeout_(database_.get(), open_request.options.timeout_seconds),
        path_(path),
        any_mask_(open_request.any_mask),
        locale_(open_request.options.locale) {
    const std::string& query = open_request.options.query;
    // Every pass runs this same statement in one transaction, so the rows come in the same order.
    sql_ = "SELECT * FROM " + (query.empty() ? quoted_table(dialect_named("postgres"), table) : subquery(query));
    database_.run("BEGIN");
    allow_quoted_strings_in_views();
    Statement rows = start();
    for (int i = 0; i < sqlite3_column_count(rows.get()); ++i) {
      const char* declared = sqlite3_column_decltype(rows.get(), i);
      columns_.push_back({escape_bad_bytes(sqlite3_column_name(rows.get(), i)), {Kind::Any}});
      declared_.push_back(kind_declared(declared != nullptr ? lower(declared) : ""));
    }
    look_at_values(rows, open_request);
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] bool holds_session() const override { return true; }
  /// A connection serves one thread.
  [[nodiscard]] uint64_t size_hint() const override { return 0; }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override {
    return std::make_unique<SqliteScan>(*this, request);
  }

  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& /*resources*/) override {
    Statement all = start();
    std::vector<Record> records;
    for (uint64_t row = 0; records.size() < rows.size() && step(all); ++row) {
      if (row != rows[records.size()]) continue;
      Record& record = records.emplace_back();
      for (size_t i = 0; i < columns_.size(); ++i) record.add(columns_[i].name, value_at(all, i));
    }
    return records;
  }

 private:
  struct SqliteScan : Scan {
    SqliteScan(const SqliteSource& owner, ScanRequest asked) : source(owner), request(std::move(asked)) {}
    std::unique_ptr<Reader> reader() override { return std::make_unique<SqliteReader>(*this); }

    const SqliteSource& source;
    ScanRequest request;
  };

  class SqliteReader : public Reader {
   public:
    explicit SqliteReader(const SqliteScan& scan)
        : scan_(scan), rows_(scan.source.start()), values_(scan.request.columns.size()) {}

    bool next(Batch& batch) override {
      const size_t most = scan_.request.resources.batch_rows;
      arena_.clear();
      batch.columns.clear();
      for (Buffer<Value>& values : values_) batch.columns.push_back({{Kind::Any}, Layout::Values, values.room(most)});
      batch.first_row = row_;
      for (batch.size = 0; batch.size < most && more_ && (more_ = scan_.source.step(rows_)); ++batch.size) {
        for (size_t i = 0; i < values_.size(); ++i) {
          const Value value = scan_.source.value_at(rows_, scan_.request.columns[i]);
          values_[i][batch.size] = has_bytes(value.kind) ? Value::of(value.kind, arena_.keep(value.text())) : value;
        }
      }
      row_ += batch.size;
      return batch.size > 0;
    }

   private:
    const SqliteScan& scan_;
    Statement rows_;
    std::vector<Buffer<Value>> values_;
    Arena arena_;
    uint64_t row_ = 0;
    bool more_ = true;
  };

  /// A view may write a string as "text". In the user's own query that stays a name, or a mistyped one would be checked
  /// as a constant.
  void allow_quoted_strings_in_views() {
    try {
      (void)database_.prepare(sql_);
    } catch (const Error&) {
      if (sqlite3_errcode(database_.get()) != SQLITE_ERROR) report_failure();
      sql_ = with_strict_names(sql_);
      sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_DQS_DML, 1, nullptr);
    }
  }

  /// Throws the Error that is being handled, or one in our own words for a time-out or if there is a mask.
  [[noreturn]] void report_failure() const {
    const int code = sqlite3_extended_errcode(database_.get());
    const int cause = sqlite3_errcode(database_.get());
    if (cause == SQLITE_BUSY || cause == SQLITE_INTERRUPT) {
      fail("{}: timed out after {} {}; `timeout` sets how long to wait, or `none`", path_,
           counted(timeout_.seconds(), "second"),
           cause == SQLITE_BUSY ? "while the database is locked" : "with no answer");
    }
    if (!any_mask_ || code == SQLITE_OK) throw;
    fail("{}: the query failed (SQLite code {}); {}", path_, code, kWordsWithheld);
  }

  [[nodiscard]] Statement start() const {
    timeout_.restart();
    try {
      return database_.prepare(sql_);
    } catch (const Error&) {
      report_failure();
    }
  }

  bool step(Statement& rows) const {
    timeout_.restart();
    try {
      return rows.next();
    } catch (const Error&) {
      report_failure();
    }
  }

  [[nodiscard]] Value value_at(const Statement& row, size_t column) const {
    sqlite3_value* value = sqlite3_column_value(row.get(), static_cast<int>(column));
    const int storage = sqlite3_value_type(value);
    if (storage == SQLITE_NULL) return {};
    if (storage == SQLITE_FLOAT) return Value::floating(sqlite3_value_double(value));
    if (storage == SQLITE_INTEGER) {
      const int64_t number = sqlite3_value_int64(value);
      return declared_[column] == Kind::Boolean && (number == 0 || number == 1) ? Value::boolean(number == 1)
                                                                                : Value::integer(number);
    }
    const void* bytes = storage == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    const Value stored = Value::of(storage == SQLITE_TEXT ? Kind::Text : Kind::Binary,
                                   {static_cast<const char*>(bytes), static_cast<size_t>(sqlite3_value_bytes(value))});
    Arena unused;
    const Value moment = is_moment(declared_[column]) ? read_as(stored, declared_[column], locale_, unused) : Value{};
    return moment.present() ? moment : stored;
  }

  /// Sets Column::seen, reading on until each field has been met with a value.
  void look_at_values(Statement& rows, const OpenRequest& open_request) {
    std::vector<size_t> unseen;
    const ColumnIndex index(columns_);
    for (const std::string& field : open_request.fields)
      std::ranges::copy(index.matching(field), std::back_inserter(unseen));
    for (uint64_t row = 0; (open_request.every_column || !unseen.empty() || row < 1000) && step(rows); ++row) {
      for (size_t i = 0; i < columns_.size(); ++i) columns_[i].see(value_at(rows, i).kind);
      std::erase_if(unseen, [this](size_t column) { return columns_[column].seen != Kind::Missing; });
    }
  }

  Sqlite database_;
  mutable Timeout timeout_;
  std::string path_;
  bool any_mask_;
  Locale locale_;
  std::string sql_;
  std::vector<Column> columns_;
  std::vector<Kind> declared_;
};

}  // namespace

std::shared_ptr<Source> open_sqlite(const std::string& path, const std::string& table,
                                    const OpenRequest& open_request) {
  return std::make_shared<SqliteSource>(path, table, open_request);
}

}  // namespace sluice
