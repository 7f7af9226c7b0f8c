#pragma once

#include <functional>

#include "exec/sql/sql_source.h"

namespace sluice {

/// A database table that can also be read by the native executor. A query may give its rows in another order each
/// time, so the columns that are needed are fetched once, into a temporary file.
class StreamingSource : public SqlSource {
 public:
  StreamingSource(std::shared_ptr<Connection> connection, Relation relation, const OpenRequest& open_request);

  std::vector<size_t> measure(const Plan& plan, size_t table, ScanMetrics& out, const Resources& resources) override;
  std::unique_ptr<Scan> scan(const ScanRequest& request) override;
  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override;
  [[nodiscard]] bool holds_session() const override { return true; }
  [[nodiscard]] bool streams() const override { return true; }

 protected:
  struct Spool {
    std::unique_ptr<Source> rows;
    /// Where each column that was asked for is among its columns, which has their children too.
    std::vector<size_t> positions;
  };

  /// Visits each value that a measure computes with or compares, and the operator that does so, if there is one. That
  /// leaves out a column that is only a key, or is only tested for being missing.
  static void for_each_operand(const Measure& measure, const std::function<void(const ExprPtr&, const Expr*)>& visit);

  /// Fetches these columns of every row.
  [[nodiscard]] virtual Spool spool(const std::vector<size_t>& wanted, const Resources& resources) const;
  [[nodiscard]] bool measures_exactly() const override { return false; }

 private:
  class ConvertingScan;

  /// A number with more digits than Sluice keeps stays text, as a file's cell does, unless a check computes with it.
  [[nodiscard]] Value restored(const Value& sent, size_t column) const;

  std::vector<bool> computed_with_;
  /// The columns in the spool, ascending. Until there is one, those that must be there whatever a scan asks for.
  std::vector<size_t> fetched_;
  Spool spool_;
};

}  // namespace sluice
