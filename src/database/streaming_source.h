#pragma once

#include "sql/sql_source.h"

namespace sluice {

/// A database table that can also be read by the native executor. A query may give its rows in another order each
/// time, so the columns that are needed are fetched once, into a temporary file.
class StreamingSource : public SqlSource {
 public:
  StreamingSource(std::shared_ptr<Connection> connection, Relation relation, const Opening& opening);

  std::unique_ptr<Scan> scan(const ScanRequest& request) override;
  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override;
  [[nodiscard]] bool streams() const override { return true; }

 protected:
  [[nodiscard]] bool measures_exactly() const override { return false; }

 private:
  class ConvertingScan;

  /// The columns in the spool, ascending. Until there is one, those that must be there whatever a scan asks for.
  std::vector<size_t> fetched_;
  std::unique_ptr<Source> spool_;
  /// The position of each among the spool's columns, which has their children too.
  std::vector<size_t> positions_;
};

}  // namespace sluice
