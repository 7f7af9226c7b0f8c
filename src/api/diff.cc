// A diff is a run of a suite with two tables and one `matches_table` check.
#include "sluice/diff.h"

#include <algorithm>

#include "gate/gate.h"
#include "measure/match.h"
#include "suite/variables.h"

namespace sluice {
namespace {

constexpr const char* kOld = "old";
constexpr const char* kNew = "new";
constexpr const char* kRule = "matches_table";

std::string table_entry(const std::string& name, const std::string& in_database, std::vector<CheckSpec> checks) {
  // An empty table can be compared like any other.
  checks.push_back(CheckSpec("row_count").add("min", "0"));
  std::string entry = format("  {}:\n", name);
  if (!in_database.empty()) entry += format("    table: {}\n", quote(in_database));
  entry += "    checks:\n";
  for (const CheckSpec& check : checks) entry += format("      - {}\n", write_check(check));
  return entry;
}

Suite suite_for(const DiffTerms& terms, const std::string& usual_table) {
  if (terms.key.empty()) fail("a diff needs a key: the column or columns that tell rows apart");
  CheckSpec match = CheckSpec(kRule).add("table", kOld).add("key", terms.key).add("require_rows", "false");
  if (!terms.ignore.empty()) match.add("ignore", terms.ignore);
  if (!terms.tolerance.empty()) match.add("tolerance", terms.tolerance);
  const auto or_usual = [&](const std::string& table) { return table.empty() ? usual_table : table; };
  return Suite::from_yaml(without_variables("tables:\n" + table_entry(kOld, or_usual(terms.old_table), {}) +
                                            table_entry(kNew, or_usual(terms.new_table), {match})));
}

Options options_for(const Options& given) {
  return {.settings = given.settings,
          .mask = given.mask,
          .max_source_records = given.max_source_records,
          .no_history = true,
          .threads = given.threads,
          .memory_limit = given.memory_limit,
          .on_progress = given.on_progress};
}

/// The suite is not the user's, so its lines mean nothing to them.
std::string without_place(const std::string& error, const PlannedSuite& suite) {
  const Check& check = suite.tables.back().spec.checks.front();
  const std::string place = format("{}{}: ", check.place, check.name);
  return error.starts_with(place) ? error.substr(place.size()) : error;
}

void require_whole_comparison(const Result& result, const PlannedSuite& suite) {
  if (const std::vector<std::string> errors = result.errors(); !errors.empty())
    throw Error(without_place(errors.front(), suite));
  for (const TableResult& table : result.tables) {
    for (const Anomaly& anomaly : table.anomalies) {
      const FailedCheck& failed = anomaly.failed_checks.front();
      if (!failed.check.starts_with(kRule))
        fail("{}: {}", table.source.empty() ? table.name : table.source, failed.message);
    }
  }
}

}  // namespace

Diff diff(Data old_data, Data new_data, const DiffTerms& terms, const Options& options) {
  old_data.table = kOld;
  new_data.table = kNew;
  FinishedRun run = run_gate(suite_for(terms, options.table), {old_data, new_data}, options_for(options), {});
  require_whole_comparison(run.result, run.rows->suite);
  for (TableResult& table : run.result.tables)
    std::erase_if(table.checks, [](const CheckResult& check) { return check.rule != kRule; });

  const size_t measure = run.rows->suite.tables.back().checks.front().measures.front();
  const Differences& found = *differences_in(run.rows->measured->metrics.measures[measure]);
  const std::vector<Anomaly>& anomalies = run.result.tables.back().anomalies;
  return {.equal = run.result.success,
          .added = found.added,
          .removed = found.removed,
          .changed = found.changed,
          .unchanged = found.unchanged,
          .repeated_keys = found.repeated_keys,
          .changed_columns = found.changed_columns(),
          .added_columns = found.terms->only_ours,
          .removed_columns = found.terms->only_theirs,
          .records = anomalies.empty() ? std::vector<SourceRecord>() : anomalies.front().source_records,
          .result = std::move(run.result)};
}

}  // namespace sluice
