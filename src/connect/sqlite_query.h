#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "base/sqlite.h"
#include "table/source.h"

namespace sluice {

/// One query of a SQLite file. Every pass runs it in one transaction, so the rows come in the same order. Each wait for
/// a lock or a row has a limit, and errors quote nothing that may be masked.
class SqliteQuery {
 public:
  SqliteQuery(const std::string& path, std::string sql, const OpenRequest& open_request);
  SqliteQuery(const SqliteQuery&) = delete;
  SqliteQuery& operator=(const SqliteQuery&) = delete;

  /// A new pass, before its first row.
  [[nodiscard]] Statement start();
  /// The same for another query, in the same transaction.
  [[nodiscard]] Statement start(std::string_view other_sql);
  /// Any thread may call it. The step that is under way then fails.
  void interrupt();
  [[nodiscard]] const std::string& path() const { return path_; }
  /// Moves to the next row. False if there is none.
  bool step(Statement& rows);

 private:
  using Clock = std::chrono::steady_clock;

  Statement prepare(const std::string& sql);
  void limit_waits(bool for_rows_too);
  bool has_waited_too_long();
  void allow_quoted_strings_in_views();
  [[noreturn]] void report_failure() const;

  Sqlite database_;
  std::string path_;
  std::string sql_;
  bool any_mask_;
  /// 0 is for ever.
  int64_t timeout_seconds_;
  std::optional<Clock::time_point> waiting_since_;
};

}  // namespace sluice
