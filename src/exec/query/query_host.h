#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "exec/sql/dialect.h"
#include "measure/execute.h"

namespace sluice {

/// A source whose database can run a user's query, and lets it change nothing. Failures throw Error.
class QueryHost {
 public:
  virtual ~QueryHost() = default;

  /// Whether a query here can read the other's table too. False for the host itself if it can run none.
  [[nodiscard]] virtual bool shares_database_with(const QueryHost& other) const = 0;
  /// Null for SQLite.
  [[nodiscard]] virtual const Dialect* dialect_of_queries() const = 0;
  /// What follows FROM to select its rows, less those of Plan::Input::set_aside_by. Throws Untranslatable.
  [[nodiscard]] virtual std::string rows_to_query(const Plan& plan, size_t table) const = 0;

  virtual uint64_t count_rows_of(const std::string& query, const Resources& resources) = 0;
  virtual std::vector<Record> first_rows_of(const std::string& query, size_t most, const Resources& resources) = 0;
};

}  // namespace sluice
