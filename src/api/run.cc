#include "sluice/run.h"

#include <algorithm>

#include "gate/gate.h"

namespace sluice {
namespace {

bool holds_a_session(const PlannedTable& table) {
  return !table.spec.source && table.data && !table.data->parts()[0].file;
}

}  // namespace

Run run_suite(const Suite& suite, const std::vector<Data>& data, const Options& options, const RunRequest& request) {
  auto rows = std::make_shared<MeasuredRows>(suite, data, options, request);
  Run finished;
  finished.result_ = rows->run();
  // Keeping a database's tables would keep its transaction open.
  if (request.split || std::ranges::none_of(rows->suite().tables, holds_a_session)) finished.rows_ = std::move(rows);
  return finished;
}

Result check(const Suite& suite, const std::vector<Data>& data, const Options& options) {
  return Gate(suite, data, options, {}).run();
}

}  // namespace sluice
