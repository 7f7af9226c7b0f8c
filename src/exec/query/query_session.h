#pragma once

#include <deque>
#include <exception>
#include <mutex>
#include <string>
#include <vector>

#include "exec/query/embedded_duckdb.h"
#include "exec/query/table_feed.h"

namespace sluice {

/// A query uses columns whose types have not been found.
struct NeedsSurvey {
  const FedTable* table;
  std::vector<size_t> columns;
};

/// An embedded DuckDB with a view of each table, in the types that are known when it is made.
class QuerySession {
 public:
  /// Whether a column that DuckDB asks for may decide which rows are returned, or that has been settled before.
  enum class Columns : uint8_t { MayBeUsed, AreOnlyShown };

  /// The tables must outlive it.
  QuerySession(const std::deque<FedTable>& tables, const Zone& zone, Resources resources);

  /// As EmbeddedDuckdb::vet().
  void vet(const std::string& query);
  /// Throws QueryFailure, NeedsSurvey, or what reading a table threw.
  std::vector<Record> rows(const std::string& sql, Columns columns);
  /// For FedTable::set_structure(). It reads the column.
  std::string structure_of(const FedTable& table, size_t column);
  /// Whether the order of a column of text may decide which rows the query returns. It reads no rows.
  bool orders(const std::string& query, const FedTable& table, size_t column);
  /// As in query_plan.h.
  bool rounds_text(const std::string& query);

 private:
  /// What DuckDB hands back to each of the three functions.
  struct Offer {
    QuerySession& session;
    const FedTable& table;
  };

  void offer(const FedTable& table);
  [[nodiscard]] std::string function_of(const FedTable& table) const;
  static void describe_table(duck::Handle info);
  static void start_scan(duck::Handle info);
  static void give_rows(duck::Handle info, duck::Handle chunk);
  [[nodiscard]] std::vector<std::optional<size_t>> columns_asked_for(const FedTable& table, duck::Handle info) const;
  /// Of the exception that is being handled, which cannot pass through DuckDB.
  void keep_failure();

  Resources resources_;
  Resources scan_resources_;
  Columns columns_ = Columns::MayBeUsed;
  std::deque<Offer> offers_;
  std::mutex mutex_;
  std::exception_ptr failure_;
  /// Last, since its scans use all the rest.
  EmbeddedDuckdb database_;
};

}  // namespace sluice
