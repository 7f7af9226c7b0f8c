// What can be told of a user's SELECT without knowing which database will run it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct QueryText {
  struct TableName {
    /// In lower case, unless it was in quotes.
    std::string name;
    /// As it was first written, without its quotes.
    std::string written;
  };
  /// A stretch of `sql` that asks what time it is.
  struct Clock {
    enum class Gives : uint8_t {
      Instant,     ///< `now()` and CURRENT_TIMESTAMP.
      Day,         ///< `today()` and CURRENT_DATE.
      SqliteWord,  ///< The `'now'` of `datetime('now')`.
    };
    size_t offset;
    size_t size;
    Gives gives;
  };

  /// Without a final semicolon or comment, so that it can stand in brackets.
  std::string sql;
  /// What it selects from, but for its own common table expressions.
  std::vector<TableName> tables;
  /// Each word and quoted name, folded.
  std::set<std::string> names;
  /// What stands in single quotes.
  std::set<std::string> texts;
  std::vector<Clock> clocks;
  /// Whether it selects columns without naming them.
  bool has_star = false;
  /// Whether its rows have an ORDER BY.
  bool is_ordered = false;
};

/// Throws Error, which quotes nothing, unless it looks like one SELECT. The database finds any other fault.
QueryText read_query(std::string_view sql);

}  // namespace sluice
