// A diff is a run of a suite with two tables and one `matches_table` check.
#include "sluice/diff.h"

#include <algorithm>
#include <functional>

#include "gate/gate.h"
#include "measure/match.h"
#include "suite/variables.h"

namespace sluice {
namespace {

constexpr const char* kOld = "old";
constexpr const char* kNew = "new";
constexpr const char* kRule = "matches_table";

std::string table_entry(const std::string& name, const std::string& in_database, std::vector<CheckSpec> checks) {
  // An empty table can be compared with one that has rows.
  checks.push_back(CheckSpec("row_count").add("min", "0"));
  std::string entry = format("  {}:\n", name);
  if (!in_database.empty()) entry += format("    table: {}\n", quote(in_database));
  entry += "    checks:\n";
  for (const CheckSpec& check : checks) entry += format("      - {}\n", write_check(check));
  return entry;
}

CheckSpec match_with(const char* other, const DiffTerms& terms) {
  CheckSpec match = CheckSpec(kRule).add("table", other).add("key", terms.key);
  if (!terms.ignore.empty()) match.add("ignore", terms.ignore);
  if (!terms.tolerance.empty()) match.add("tolerance", terms.tolerance);
  return match.add("require_rows", "false");
}

Suite suite_for(const DiffTerms& terms, const Options& options) {
  // A check's failed rows are those of its own table.
  std::vector<CheckSpec> of_old;
  if (!options.failed_rows.empty()) of_old.push_back(match_with(kNew, terms));
  const auto or_usual = [&](const std::string& table) { return table.empty() ? options.table : table; };
  return Suite::from_yaml(without_variables("tables:\n" + table_entry(kOld, or_usual(terms.old_table), of_old) +
                                            table_entry(kNew, or_usual(terms.new_table), {match_with(kOld, terms)})));
}

Options options_for(const Options& given) {
  Options options{.settings = given.settings,
                  .mask = given.mask,
                  .max_source_records = given.max_source_records,
                  .no_history = true,
                  .threads = given.threads,
                  .memory_limit = given.memory_limit,
                  .on_progress = given.on_progress};
  options.reports = given.reports;
  options.failed_rows = given.failed_rows;
  return options;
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

bool is_match(const CheckResult& check) { return check.rule == kRule; }

/// Without the old table's own comparison, which was made only for its failed rows.
Result with_one_comparison(Result result) {
  TableResult& old_table = result.tables.front();
  std::erase_if(old_table.checks, is_match);
  std::erase_if(old_table.anomalies,
                [](const Anomaly& anomaly) { return anomaly.failed_checks.front().check.starts_with(kRule); });
  return result;
}

/// Throws Error unless the tables were compared.
Diff diff_in(const FinishedRun& run) {
  Result result = with_one_comparison(run.result);
  require_whole_comparison(result, run.rows->suite);
  if (std::ranges::all_of(result.tables, [](const TableResult& table) { return table.rows == 0; }))
    fail("both tables are empty, so there is nothing to compare");
  for (TableResult& table : result.tables) std::erase_if(table.checks, std::not_fn(is_match));

  const size_t measure = run.rows->suite.tables.back().checks.front().measures.front();
  const Differences& found = *differences_in(run.rows->measured->metrics.measures[measure]);
  const std::vector<Anomaly>& anomalies = result.tables.back().anomalies;
  return {.equal = result.success,
          .added = found.added,
          .removed = found.removed,
          .changed = found.changed,
          .unchanged = found.unchanged,
          .repeated_keys = found.repeated_keys,
          .changed_columns = found.changed_columns(),
          .added_columns = found.terms->only_ours,
          .removed_columns = found.terms->only_theirs,
          .records = anomalies.empty() ? std::vector<SourceRecord>() : anomalies.front().source_records,
          .result = std::move(result)};
}

}  // namespace

Diff diff(Data old_data, Data new_data, const DiffTerms& terms, const Options& options) {
  old_data.table = kOld;
  new_data.table = kNew;
  const std::vector<Data> data = {old_data, new_data};
  const Suite suite = suite_for(terms, options);
  if (terms.key.empty()) {
    throw RunFailed(report_failure(suite, data, options_for(options),
                                   "a diff needs a key: the column or columns that tell rows apart"));
  }
  Diff found;
  const Reporter reporter = [&found](const FinishedRun& run) {
    found = diff_in(run);
    return [&found](Format format) { return render(found, format); };
  };
  run_gate(suite, data, options_for(options), {}, {}, reporter);
  return found;
}

}  // namespace sluice
