#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "exec/sql/queries.h"
#include "measure/statistic.h"

namespace sluice {

/// A table in a database, as the SQL executor uses it. The functions are those of its SqlSource.
struct QueriedTable {
  Relation relation;
  /// The rows of `SELECT items FROM rest`.
  std::function<std::vector<Record>(const std::vector<std::string>& items, const std::string& rest)> select;
  /// The same rows one by one, as for_each_row() gives them. `visit` must not put a query of its own.
  std::function<void(const std::vector<std::string>& items, const std::string& rest,
                     const std::function<void(const Record&)>& visit)>
      stream;
  std::function<std::string(const std::string& sql, const Type&)> for_transfer;
  std::function<Value(const Value&, const Type&)> after_transfer;

  [[nodiscard]] const Dialect& dialect() const { return *relation.dialect; }
  /// What follows FROM.
  [[nodiscard]] std::string from() const;
};

/// A count, of whichever type the database sent it as. Null is 0.
uint64_t as_count(const Value& value);

/// The aggregates that all of one table's measures need, fetched together. Equal ones are asked for once.
class SharedQuery {
 public:
  /// PostgreSQL's limit is 1,664.
  static constexpr size_t kMostInOneQuery = 1600;

  /// By their SQL, each with its answer.
  using Aggregates = std::map<std::string, Value>;

  /// The table must outlive this, and this its answers. With `group_columns`, which the table has, each aggregate is
  /// taken in each group. It is then for_each_group() that fetches them.
  explicit SharedQuery(const QueriedTable& table, std::vector<std::string> group_columns = {})
      : table_(table), group_columns_(std::move(group_columns)) {}
  SharedQuery(const SharedQuery&) = delete;

  Answer<Value> ask(const std::string& aggregate);
  /// Of the rows of a query, which must have the group's columns. It may be null where that has no rows.
  Answer<Value> ask_of(const std::string& rows, const std::string& aggregate);
  /// An empty condition is always true.
  Answer<uint64_t> count_where(const std::string& condition);
  Answer<uint64_t> count_of(const std::string& rows, const std::string& aggregate = "count(*)");

  [[nodiscard]] const std::vector<std::string>& group_columns() const { return group_columns_; }
  /// A list for SELECT or GROUP BY: the group's columns, and then `items`.
  [[nodiscard]] std::string groups_and(const std::string& items) const;
  /// What starts a window that keeps the groups apart.
  [[nodiscard]] std::string within_group() const;

  /// Answers all questions about the table as a whole.
  void run();
  /// By what follows their FROM.
  [[nodiscard]] std::map<std::string, Aggregates>& asked() { return asked_; }

 private:
  Answer<Value> ask_from(const std::string& from, const std::string& aggregate);
  void fetch(const std::string& from, Aggregates& aggregates);

  const QueriedTable& table_;
  std::vector<std::string> group_columns_;
  std::map<std::string, Aggregates> asked_;
  /// The text of the answers lies here.
  std::vector<Record> fetched_;
};

}  // namespace sluice
