#include "server/scans/trials.h"

#include "context/run_context.h"
#include "plan/planner.h"
#include "server/http/message.h"
#include "sluice/run.h"

namespace sluice::server {

class Trials::Children {
 public:
  explicit Children(const Workspace& workspace) : workspace(workspace) {}

  [[nodiscard]] Options options_for(const SuiteState::Table& table) const {
    const SuiteOptions& served = workspace.options();
    return {.table = table.is_named ? table.name : "",
            .vars = served.vars,
            .dry_run = true,
            .history = served.history,
            .env = served.env};
  }

  const Workspace& workspace;
};

Trials::Trials(const Workspace& workspace, ScanOptions /*options*/) : children_(std::make_unique<Children>(workspace)) {}

Trials::~Trials() = default;

Result Trials::dry_run(const Suite& suite, const SuiteState::Table& table) {
  try {
    return check(suite, {}, children_->options_for(table));
  } catch (const RunFailed& failed) {
    return failed.result();
  }
}

std::vector<ColumnOfTable> Trials::columns_of(const SuiteState::Table& table) {
  const Options options = children_->options_for(table);
  const RunContext context = RunContext::from(options);
  const PlannedSuite suite = plan_suite(load_suite(children_->workspace.suite()->suite, {}, options, context.variables),
                                        {.resources = context.resources, .now = context.now});
  std::vector<ColumnOfTable> columns;
  for (const PlannedTable& planned : suite.tables) {
    if (!planned.spec.selected) continue;
    if (!planned.data) throw HttpError(409, planned.error);
    for (const Column& column : planned.data->columns()) {
      const bool has_type = column.type.kind != Kind::Cell && column.type.kind != Kind::Any;
      columns.push_back({column.name, has_type ? std::string(to_string(column.type.kind)) : "",
                         planned.masks.touches(column.name)});
    }
  }
  return columns;
}

void Trials::stop() {}

}  // namespace sluice::server
