// A table that stays in its database, which takes the measurements.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exec/query/query_host.h"
#include "exec/sql/queried_table.h"
#include "exec/sql/queries.h"
#include "formats/arrow/stream.h"
#include "measure/execute.h"
#include "sluice/error.h"

namespace sluice {

/// A query met a value that it could not compute or send. One that asks for less may still work.
class ValueError : public Error {
 public:
  using Error::Error;
};

/// One session with a database. Failures throw Error.
class Connection {
 public:
  virtual ~Connection() = default;
  /// The stream must be read to its end, or dropped, before the next query.
  virtual ArrowStream query(const std::string& sql, const Resources& resources) = 0;
};

class SqlSource : public Source, public Remote, public QueryHost {
 public:
  SqlSource(std::shared_ptr<Connection> connection, Relation relation)
      : connection_(std::move(connection)), relation_(std::move(relation)) {}

  [[nodiscard]] const std::vector<Column>& columns() const override { return relation_.columns; }
  [[nodiscard]] uint64_t size_hint() const override { return uint64_t{1} << 30; }
  Remote* remote() override { return this; }
  [[nodiscard]] const SqlSource* sql() const override { return this; }
  std::vector<size_t> measure(const Plan& plan, size_t table, ScanMetrics& out, const Resources& resources) override;
  /// In bad_values.cc.
  BadValues bad_values(const Plan& plan, const Measure& measure, const Metric& metric,
                       const Resources& resources) override;

  [[nodiscard]] bool shares_database_with(const QueryHost& other) const override;
  [[nodiscard]] const Dialect* dialect_of_queries() const override { return relation_.dialect; }
  [[nodiscard]] std::string rows_to_query(const Plan& plan, size_t table) const override;
  uint64_t count_rows_of(const std::string& query, const Resources& resources) override;
  std::vector<Record> first_rows_of(const std::string& query, size_t most, const Resources& resources) override;

  // The rows do not leave the database, unless a subclass says how.
  std::unique_ptr<Scan> scan(const ScanRequest& request) override;
  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override;
  [[nodiscard]] bool streams() const override { return false; }

  [[nodiscard]] const Relation& relation() const { return relation_; }
  /// All rows, with a `_failed_checks` that names the checks that each fails, or is empty. With `in_turn`, a clash is
  /// only among the rows that no check before it has failed. In flagged.cc, as is remaining().
  [[nodiscard]] std::string flagged(const Plan& plan, const std::vector<Plan::Step>& steps, bool in_turn) const;

 protected:
  /// The rows of `SELECT items FROM rest`.
  [[nodiscard]] virtual ArrowStream select(const std::vector<std::string>& items, const std::string& rest,
                                           const Resources& resources) const;
  /// Conditions that hold for a row on which SQL and the native executor might differ. If one does hold, the measure
  /// is left to the native executor.
  [[nodiscard]] virtual std::vector<std::string> doubts(const Measure& /*measure*/) const { return {}; }
  /// SQL for a value of this type that arrives whole, and then the value that it stands for.
  [[nodiscard]] virtual std::string for_transfer(const std::string& sql, const Type& /*type*/) const { return sql; }
  [[nodiscard]] virtual Value after_transfer(const Value& value, const Type& /*type*/) const { return value; }
  /// Whether queries on this table can give exactly what the native executor does.
  [[nodiscard]] virtual bool measures_exactly() const { return true; }

  std::shared_ptr<Connection> connection_;
  Relation relation_;

 private:
  /// For as long as `resources` lasts.
  [[nodiscard]] QueriedTable queried(const Plan& plan, size_t table, const Resources& resources) const;
  /// The table that a Lookup looks in, less the rows that the plan sets aside. Throws Untranslatable.
  [[nodiscard]] std::optional<Relation> relation_looked_in(const Plan& plan, const Measure& measure) const;
  /// Takes the Match at that position of the plan. Nothing if a value stops the query, and the native executor can take
  /// over. Throws Untranslatable.
  [[nodiscard]] std::map<size_t, Metric> compare_tables(const Plan& plan, size_t position,
                                                        const Resources& resources) const;
  /// The table less the rows that the plan sets aside.
  [[nodiscard]] Relation remaining(const Plan& plan, size_t table) const;
  /// The other table of a Lookup or a Match, if this connection can see it.
  [[nodiscard]] const SqlSource* other_source(const Plan& plan, const Measure& measure) const;
  /// Throws Untranslatable unless this connection can see it.
  [[nodiscard]] const SqlSource& source_of(const Plan& plan, const OtherTable& other) const;

  /// By what the row holds, for all of a run's measurements. They start past any row that a stream could have.
  std::map<std::string, RowId> example_ids_;
};

/// A relation over the columns of an Arrow schema, for an engine whose types are Arrow's. A field with the metadata
/// `sluice.cast` is read through a cast to the type that it names.
Relation relation_of(const Dialect& dialect, std::string from, const ArrowSchema& schema);

}  // namespace sluice
