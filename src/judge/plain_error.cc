#include "judge/plain_error.h"

#include <algorithm>
#include <array>

#include "connect/open.h"
#include "measure/query_terms.h"

namespace sluice {
namespace {

/// A reader or a writer repeats the value that it stumbled on.
std::string without_quotations(std::string error) {
  // An apostrophe opens nothing.
  const size_t single = error.find(" '");
  const size_t first = std::min(error.find('"'), single == std::string::npos ? single : single + 1);
  if (first == std::string::npos) return error;
  // A value may itself hold quotes, and one that is cut short has none at its end.
  const size_t last = error.find_last_of("\"'");
  return error.replace(first, last > first ? last - first + 1 : std::string::npos, "\"…\"");
}

/// The columns that a table does have may be a row of data, in a file that has no header.
std::string without_other_columns(std::string error) {
  const size_t absent = error.find("no column is named ");
  if (absent != std::string::npos) error.resize(std::min(error.find("; ", absent), error.size()));
  return error;
}

/// A database may put a value anywhere in its words, so only those that are known to be about something else are kept.
bool is_about_the_database_itself(const std::string& error) {
  // Each starts the database's words, or Sluice's own.
  constexpr std::array kOpenings = {": permission denied",
                                    ": relation \"",
                                    ": column \"",
                                    ": no such table",
                                    ": no such column",
                                    ": syntax error",
                                    ": connection to server",
                                    ": could not connect",
                                    ": server closed the connection",
                                    ": terminating connection",
                                    ": canceling statement",
                                    ": deadlock detected",
                                    ": database is locked",
                                    ": out of memory",
                                    "own message is not shown",
                                    ": no column is named",
                                    ": `max_change` cannot run"};
  return std::ranges::any_of(kOpenings, [&](const char* opening) { return error.find(opening) != std::string::npos; });
}

bool is_read_by_other_code(const TableSpec& table) {
  return table.is_held_by_caller() || (!table.where.locations.empty() && is_database(table.where, table.options));
}

}  // namespace

std::string plain_error(const PlannedSuite& suite, const std::string& error) {
  if (suite.tables.empty()) return error;
  for (const PlannedTable& table : suite.tables) {
    if (!table.source.empty() && is_read_by_other_code(table.spec) && error.find(table.source) != std::string::npos)
      return plain_error(table, error);
  }
  return without_quotations(error);
}

std::string plain_error(const PlannedTable& table, const std::string& error) {
  const bool has_met_rows = table.data != nullptr || !table.spec.options.query.empty();
  if (error.empty() || !has_met_rows) return without_other_columns(error);
  if (is_read_by_other_code(table.spec) && !is_about_the_database_itself(error))
    return format("{} could not be read; only the run's own output says why, since that may quote a cell",
                  table.spec.name);
  return without_quotations(without_other_columns(error));
}

std::string plain_error(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                        const std::string& error) {
  if (error.empty()) return error;
  for (const PlannedTable& each : suite.tables) {
    if (error == each.error) return plain_error(each, error);
  }
  if (!check.error.empty()) return without_other_columns(error);
  if (error.starts_with(format("{}:", kQueryFailed)))
    return format("{}; only the run's own output says why, since that may quote a cell", kQueryFailed);
  for (const size_t position : check.measures) {
    const Measure& measure = suite.plan.measures[position];
    for (size_t i = 0; i < suite.tables.size(); ++i) {
      if (measure.reads(i) && is_read_by_other_code(suite.tables[i].spec)) return plain_error(suite.tables[i], error);
    }
  }
  return plain_error(table, error);
}

}  // namespace sluice
