// A SQLite table as a source. It uses SQLite's own interface, since each value of a column may have its own type and
// the ADBC driver refuses, or rewrites, such a column.
#include <sqlite3.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "base/fail.h"
#include "base/passwords.h"
#include "base/sqlite.h"
#include "base/text.h"
#include "connect/drivers.h"
#include "connect/open.h"
#include "connect/sqlite_query.h"
#include "exec/query/interruptible.h"
#include "exec/query/query_host.h"
#include "exec/query/query_sql.h"
#include "table/names.h"

namespace sluice {
namespace {

/// SQLite stores these as integers and text, so only a column's declared type tells them.
Kind kind_declared(const std::string& type) {
  if (type.starts_with("bool")) return Kind::Boolean;
  if (type == "date") return Kind::Date;
  if (type.starts_with("timestamp") || type == "datetime") return Kind::Timestamp;
  return Kind::Any;
}

class SqliteSource : public Source, public QueryHost {
 public:
  SqliteSource(const std::string& path, const std::string& from, const OpenRequest& open_request)
      : query_(path, "SELECT * FROM " + from, open_request), from_(from), locale_(open_request.options.locale) {
    Statement rows = query_.start();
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
    Statement all = query_.start();
    std::vector<Record> records;
    for (uint64_t row = 0; records.size() < rows.size(); ++row) {
      if (!query_.step(all)) break;
      if (row != rows[records.size()]) continue;
      Record& record = records.emplace_back();
      for (size_t i = 0; i < columns_.size(); ++i) record.add(columns_[i].name, value_at(all, i));
    }
    return records;
  }

  [[nodiscard]] bool shares_database_with(const QueryHost& other) const override {
    const auto* source = dynamic_cast<const SqliteSource*>(&other);
    std::error_code unknown;
    return source != nullptr && std::filesystem::equivalent(query_.path(), source->query_.path(), unknown);
  }
  [[nodiscard]] const Dialect* dialect_of_queries() const override { return nullptr; }
  [[nodiscard]] std::string rows_to_query(const Plan& /*plan*/, size_t /*table*/) const override { return from_; }

  uint64_t count_rows_of(const std::string& query, const Resources& resources) override {
    return static_cast<uint64_t>(rows_of(counting_rows_of(query), resources).at(0).fields[0].value.exact);
  }
  std::vector<Record> first_rows_of(const std::string& query, size_t most, const Resources& resources) override {
    return rows_of(selecting_first_of(query, most), resources);
  }

 private:
  std::vector<Record> rows_of(const std::string& sql, const Resources& resources) {
    std::vector<Record> records;
    const auto read = [&] {
      Statement rows = query_.start(sql);
      while (query_.step(rows)) {
        Record& record = records.emplace_back();
        for (int i = 0; i < sqlite3_column_count(rows.get()); ++i)
          record.add(escape_bad_bytes(sqlite3_column_name(rows.get(), i)), value_at(rows, i, Kind::Any));
      }
    };
    run_interruptibly(resources, read, [this] { query_.interrupt(); });
    return records;
  }

  struct SqliteScan : Scan {
    SqliteScan(SqliteSource& owner, ScanRequest asked) : source(owner), request(std::move(asked)) {}
    std::unique_ptr<Reader> reader() override { return std::make_unique<SqliteReader>(*this); }

    SqliteSource& source;
    ScanRequest request;
  };

  class SqliteReader : public Reader {
   public:
    explicit SqliteReader(const SqliteScan& scan)
        : scan_(scan), rows_(scan.source.query_.start()), values_(scan.request.columns.size()) {}

    bool next(Batch& batch) override {
      const size_t most = scan_.request.resources.batch_rows;
      arena_.clear();
      batch.columns.clear();
      for (Buffer<Value>& values : values_) batch.columns.push_back({{Kind::Any}, Layout::Values, values.room(most)});
      batch.first_row = row_;
      batch.size = 0;
      while (batch.size < most && !ended_) {
        ended_ = !scan_.source.query_.step(rows_);
        if (ended_) break;
        keep_row(batch.size);
        ++batch.size;
      }
      row_ += batch.size;
      return batch.size > 0;
    }

   private:
    /// SQLite's text lasts only until the next step.
    void keep_row(size_t place) {
      for (size_t i = 0; i < values_.size(); ++i) {
        const Value value = scan_.source.value_at(rows_, scan_.request.columns[i]);
        values_[i][place] = has_bytes(value.kind) ? Value::of(value.kind, arena_.keep(value.text())) : value;
      }
    }

    const SqliteScan& scan_;
    Statement rows_;
    std::vector<Buffer<Value>> values_;
    Arena arena_;
    uint64_t row_ = 0;
    /// A statement that is stepped after its end starts again.
    bool ended_ = false;
  };

  [[nodiscard]] Value value_at(const Statement& row, size_t column) const {
    return value_at(row, column, declared_[column]);
  }

  [[nodiscard]] Value value_at(const Statement& row, size_t column, Kind declared) const {
    sqlite3_value* value = sqlite3_column_value(row.get(), static_cast<int>(column));
    const int storage = sqlite3_value_type(value);
    if (storage == SQLITE_NULL) return {};
    if (storage == SQLITE_FLOAT) return Value::floating(sqlite3_value_double(value));
    if (storage == SQLITE_INTEGER) {
      const int64_t number = sqlite3_value_int64(value);
      const bool is_boolean = declared == Kind::Boolean && (number == 0 || number == 1);
      return is_boolean ? Value::boolean(number == 1) : Value::integer(number);
    }
    const void* bytes = storage == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    const Value stored = Value::of(storage == SQLITE_TEXT ? Kind::Text : Kind::Binary,
                                   {static_cast<const char*>(bytes), static_cast<size_t>(sqlite3_value_bytes(value))});
    if (!is_moment(declared)) return stored;
    Arena unused;
    const Value moment = read_as(stored, declared, locale_, unused);
    return moment.present() ? moment : stored;
  }

  /// Sets Column::seen, reading on until each field has been met with a value.
  void look_at_values(Statement& rows, const OpenRequest& open_request) {
    std::vector<size_t> unseen;
    const ColumnIndex index(columns_);
    for (const std::string& field : open_request.fields)
      std::ranges::copy(index.matching(field), std::back_inserter(unseen));
    constexpr uint64_t kLeastRows = 1000;
    for (uint64_t row = 0; open_request.every_column || !unseen.empty() || row < kLeastRows; ++row) {
      if (!query_.step(rows)) break;
      for (size_t i = 0; i < columns_.size(); ++i) columns_[i].see(value_at(rows, i).kind);
      std::erase_if(unseen, [this](size_t column) { return columns_[column].seen != Kind::Missing; });
    }
  }

  SqliteQuery query_;
  std::string from_;
  Locale locale_;
  std::vector<Column> columns_;
  std::vector<Kind> declared_;
};

class SqliteProvider final : public DatabaseProvider {
 public:
  [[nodiscard]] bool claims(const TableOrigin& origin) const override {
    return sqlite_path(origin.where.locations[0], origin.where.base).has_value();
  }

  [[nodiscard]] std::unique_ptr<Table> open(const TableOrigin& origin, const OpenRequest& open_request) const override {
    const std::string& uri = origin.where.locations[0];
    const std::string table = table_to_read(origin);
    if (hide_passwords(uri) != uri)
      fail("{}: a SQLite URL is only a path, as in sqlite:///shop.db", without_passwords(uri));
    const std::string& query = open_request.options.query;
    const std::string from = query.empty() ? quoted_table(dialect_named("postgres"), table) : subquery(query);
    const std::string path = sqlite_path(uri, origin.where.base).value();
    return std::make_unique<Table>(std::make_shared<SqliteSource>(path, from, open_request));
  }
};

}  // namespace

const TableProvider& sqlite_provider() {
  static const SqliteProvider provider;
  return provider;
}

}  // namespace sluice
