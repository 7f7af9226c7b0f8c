#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "exec/sql/queries.h"
#include "measure/statistic.h"

namespace sluice {

/// A table in a database, as the SQL executor uses it. The functions are those of its SqlSource.
struct QueriedTable {
  Relation relation;
  /// The rows of `SELECT items FROM rest`.
  std::function<std::vector<Record>(const std::vector<std::string>& items, const std::string& rest)> select;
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
  /// The table must outlive this, and this its answers.
  explicit SharedQuery(const QueriedTable& table) : table_(table) {}
  SharedQuery(const SharedQuery&) = delete;

  Answer<Value> ask(const std::string& aggregate);
  /// An empty condition is always true.
  Answer<uint64_t> count_where(const std::string& condition);

  void run();

 private:
  const QueriedTable& table_;
  /// By their SQL. Their text lies in `fetched_`.
  std::map<std::string, Value> aggregates_;
  std::vector<Record> fetched_;
};

}  // namespace sluice
