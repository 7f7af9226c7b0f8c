#pragma once

#include <string>
#include <vector>

#include "exec/query/duckdb_api.h"
#include "table/source.h"
#include "value/time.h"

namespace sluice {

/// A DuckDB in memory that can reach no file, network or extension, and whose settings are locked. It spills to a
/// folder of its own, which only this user can read.
class EmbeddedDuckdb {
 public:
  /// `resources` must outlive it. It takes half of their memory.
  EmbeddedDuckdb(const Resources& resources, const Zone& zone);

  /// All that a query returns. It can be cancelled. Throws QueryFailure.
  std::vector<Record> rows(const std::string& sql);
  /// Quick statements of Sluice's own.
  void run(const std::string& sql);

  /// Throws QueryFailure unless it is one SELECT that reads nothing of DuckDB's own, such as its settings. `tables` are
  /// those that it may name.
  void vet(const std::string& query, const std::vector<std::string>& tables);

  [[nodiscard]] duck::Handle connection() const { return connection_.get(); }

 private:
  class SpillFolder {
   public:
    SpillFolder();
    SpillFolder(const SpillFolder&) = delete;
    ~SpillFolder();
    /// Empty if none could be made. Nothing then spills.
    std::string path;
  };

  const Resources& resources_;
  SpillFolder folder_;
  duck::Object database_;
  duck::Object connection_;
};

}  // namespace sluice
