#include "gate/plan.h"

#include <algorithm>

namespace sluice {
namespace {

bool has_quarantine(const PlannedTable& table) { return !table.spec.quarantine.empty(); }

bool would_be_fetched(const PlannedTable& table) { return table.data && table.data->scan_fetches_rows(); }

bool has_disabled_checks(const TableSpec& table) { return !table.disabled_checks.empty(); }

/// Otherwise only the first few are kept, to be shown.
bool needs_every_failing_row(const PlannedSuite& suite, const Options& options, const RunRequest& request) {
  if (request.split || !options.failed_rows.empty() || std::ranges::any_of(suite.tables, has_quarantine)) return true;
  // That the caller may ask for them is not worth fetching a whole table from its database.
  return request.failing_rows && std::ranges::none_of(suite.tables, would_be_fetched);
}

/// One that was written with no checks is meant to go unchecked.
void require_enabled_check_to_publish(const TableSpec& table) {
  if (table.publish.empty() || table.has_own_checks() || !has_disabled_checks(table)) return;
  fail("cannot publish {}, since each of its checks is disabled; enable one, or give the table `enabled: false`",
       table.name);
}

/// A table that is judged against a sample or a fix is no fitter for the suite's destinations than those are.
void spare_destinations(TableSpec& table, const std::string& stand_in, const Options& options) {
  if (options.settings.contains("publish")) {
    if (!options.settings.contains("quarantine")) table.quarantine.clear();
  } else if (!table.publish.empty() && !options.dry_run) {
    fail(
        "{0} depends on {1}, whose data stands in for its `source`, so {0} does not go where the suite publishes; give "
        "--dry-run to only check it, or --table {0} with --publish PATH to publish it elsewhere (in Python, "
        "`dry_run=True`, or `table` and `publish`), or take the `source` of {1} out of the suite",
        table.name, stand_in);
  }
}

void settle_publishing(LoadedSuite& loaded, const References& references, const Options& options) {
  std::ranges::for_each(loaded.tables, require_enabled_check_to_publish);
  for (const TableSpec& other : loaded.tables) {
    if (!other.is_stand_in) continue;
    for (size_t i = 0; i < loaded.tables.size(); ++i) {
      if (references.reached[i].contains(other.name)) spare_destinations(loaded.tables[i], other.name, options);
    }
  }
}

}  // namespace

PlannedSuite plan_run(LoadedSuite loaded, const References& references, const MasksByTable& masks,
                      const Options& options, const RunRequest& request, const ScanTerms& terms,
                      const RunContext& context) {
  // In a run of batches, the checks may all be another scan's.
  if (terms.hooks == nullptr && std::ranges::none_of(loaded.tables, &TableSpec::has_own_checks)) {
    if (!loaded.disabled_tables.empty() || std::ranges::any_of(loaded.tables, has_disabled_checks))
      fail("there are no checks to run, since each is disabled, or is of a table that is; see `enabled` in the suite");
    fail(
        "there are no checks to run: give a suite, or a check such as --not-null FIELD; `sluice init DATA` writes a "
        "first suite");
  }
  settle_publishing(loaded, references, options);
  const Planning planning{.resources = context.resources,
                          .now = context.now,
                          .masks = options.mask,
                          .every_column = !options.failed_rows.empty()};
  PlannedSuite planned = plan_suite(std::move(loaded), masks, planning);
  planned.plan.keeps_all_rows = needs_every_failing_row(planned, options, request);
  return planned;
}

}  // namespace sluice
