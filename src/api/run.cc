#include "sluice/run.h"

#include <algorithm>

#include "series/series.h"

namespace sluice {
namespace {

bool holds_a_session(const PlannedTable& table) { return table.data && table.data->residence() == Residence::Database; }

}  // namespace

Run run_suite(const Suite& suite, const std::vector<Data>& data, const Options& options, const RunRequest& request) {
  FinishedRun finished = run_any(ParsedSuite(suite), data, options, request);
  Run run;
  run.result_ = std::move(finished.result);
  if (!finished.rows) return run;
  // Keeping a database's tables would keep its transaction open.
  const bool may_keep_rows = request.split || std::ranges::none_of(finished.rows->suite.tables, holds_a_session);
  if (may_keep_rows) run.rows_ = std::move(finished.rows);
  return run;
}

Result check(const Suite& suite, const std::vector<Data>& data, const Options& options) {
  return run_any(ParsedSuite(suite), data, options, {}).result;
}

}  // namespace sluice
