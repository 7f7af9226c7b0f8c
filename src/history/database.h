// An open history. Any number of processes may use one at once. Failures throw Error.
#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "history/connection.h"
#include "history/location.h"

namespace sluice::history {

inline SqlValue sql_value(std::string_view text) { return std::string(text); }

template <typename Number>
  requires std::integral<Number> || std::is_enum_v<Number>
SqlValue sql_value(Number number) {
  return static_cast<int64_t>(number);
}

template <typename Type>
SqlValue sql_value(const std::optional<Type>& value) {
  return value ? sql_value(*value) : SqlValue();
}

/// For `IN (...)`. There must be at least one.
std::string sql_list(const std::vector<int64_t>& numbers);

class Database {
 public:
  /// Creates its file if need be.
  static Database create(const Location& location);
  /// To read a file of an older version, it takes a copy, so that the file need not be writable.
  static Database open_existing(const Location& location, Access access);
  /// For a dry run, which commits nothing: it creates no file either.
  static Database open_to_rehearse(const Location& location);
  /// An empty one, which ends with this object.
  static Database in_memory();

  /// `the history PATH`, with no password.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Connection& connection() const { return *connection_; }

  /// Runs one statement, in which `?1` stands for the first of the values.
  template <typename... Values>
  std::vector<Row> operator()(std::string_view sql, const Values&... values) const {
    return connection_->query(sql, {sql_value(values)...});
  }

  template <typename... Values>
  [[nodiscard]] std::optional<Row> first_row(std::string_view sql, const Values&... values) const {
    std::vector<Row> rows = (*this)(sql, values...);
    if (rows.empty()) return std::nullopt;
    return std::move(rows[0]);
  }

  /// What a query gives first, or 0.
  template <typename... Values>
  [[nodiscard]] int64_t number(std::string_view sql, const Values&... values) const {
    const std::optional<Row> row = first_row(sql, values...);
    return row ? row->number(0) : 0;
  }

  /// For a new row of a table that has an `id`. Writers take turns, so no other gets the same.
  [[nodiscard]] int64_t next_id(std::string_view table) const;

 private:
  Database(std::unique_ptr<Connection> connection, std::string name)
      : connection_(std::move(connection)), name_(std::move(name)) {}

  std::unique_ptr<Connection> connection_;
  std::string name_;
};

/// Every use of a database is inside one, where it has today's layout. What is not committed is rolled back, so
/// reading an older version leaves it as an older Sluice can open it.
class Transaction {
 public:
  Transaction(const Database& database, Access access);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  void roll_back();

  const Database& database_;
  bool is_open_ = true;
};

}  // namespace sluice::history
