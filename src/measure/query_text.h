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
  /// Folded.
  struct Names {
    std::set<std::string> all;
    /// Those that stand where a column may, with no table's name before them.
    std::set<std::string> bare;
  };
  /// A SELECT in brackets, less those inside it.
  struct Subquery {
    /// Positions in `tables`.
    std::set<size_t> tables;
    /// Whether it selects from anything else, or renames a table's columns.
    bool has_other_sources = false;
    /// Before its FROM.
    Names selected;
    Names everywhere;
  };

  /// Without a final semicolon or comment, so that it can stand in brackets.
  std::string sql;
  /// What it selects from, but for its own common table expressions.
  std::vector<TableName> tables;
  /// Each word and quoted name, folded.
  std::set<std::string> names;
  /// In lower case, but with their spaces.
  std::set<std::string> quoted_names;
  /// What stands in single quotes.
  std::set<std::string> texts;
  std::vector<Clock> clocks;
  std::vector<Subquery> subqueries;
  /// Whether it selects columns without naming them.
  bool has_star = false;
  /// False only if such columns are at most shown.
  bool may_use_unnamed_columns = false;
  /// As in `id IN u`, where SQLite reads a table and DuckDB a list.
  bool has_in_without_brackets = false;
  /// Whether its rows have an ORDER BY.
  bool is_ordered = false;
};

/// Throws Error, which quotes nothing, unless it looks like one SELECT. The database finds any other fault.
QueryText read_query(std::string_view sql);

}  // namespace sluice
