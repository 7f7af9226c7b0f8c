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

}  // namespace

PlannedSuite plan_run(LoadedSuite loaded, const Options& options, const RunRequest& request,
                      const RunContext& context) {
  if (std::ranges::none_of(loaded.tables, &TableSpec::has_own_checks)) {
    if (!loaded.disabled_tables.empty() || std::ranges::any_of(loaded.tables, has_disabled_checks))
      fail("there are no checks to run, since each is disabled, or is of a table that is; see `enabled` in the suite");
    fail(
        "there are no checks to run: give a suite, or a check such as --not-null FIELD; `sluice init DATA` writes a "
        "first suite");
  }
  const Planning planning{.resources = context.resources,
                          .now = context.now,
                          .masks = options.mask,
                          .every_column = !options.failed_rows.empty()};
  PlannedSuite planned = plan_suite(std::move(loaded), planning);
  planned.plan.keeps_all_rows = needs_every_failing_row(planned, options, request);
  return planned;
}

}  // namespace sluice
