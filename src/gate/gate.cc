#include "gate/gate.h"

#include <algorithm>

#include "gate/outputs.h"
#include "publish/read_back.h"
#include "publish/remainder.h"

namespace sluice {
namespace {

bool closes_gate(const Verdict& verdict) {
  return verdict.result.status == Status::Failed || verdict.result.status == Status::Error;
}

bool would_be_fetched(const PlannedTable& table) {
  const Remote* remote = table.data ? table.data->parts()[0].source->remote() : nullptr;
  return remote != nullptr && remote->streams();
}

}  // namespace

void fail_if_quarantined(CheckResult& check, const std::string& reason) {
  if (check.status != Status::Quarantined) return;
  check.status = Status::Failed;
  check.notes.push_back(reason);
}

Gate::Gate(const Suite& suite, const std::vector<Data>& data, Options options, Request request)
    : options_(std::move(options)),
      request_(std::move(request)),
      started_(clock_now()),
      suite_path_(suite.path),
      named_(std::make_shared<NamedPaths>(suite, data, options_)),
      result_{.scan = scan_started_at(started_, options_), .dry_run = options_.dry_run} {
  reporting_failure([&] { plan(suite, data); });
}

void Gate::plan(const Suite& suite, const std::vector<Data>& data) {
  const RunContext context = RunContext::from(options_);
  resources_ = context.resources;
  past_.emplace(suite.path, options_);
  if (options_.scan_id.value_or(0) < 0) fail("the scan's number must not be negative");
  LoadedSuite loaded = load_suite(suite, data, options_, context.variables);
  const auto has_checks = [](const TableSpec& table) {
    return std::ranges::any_of(table.checks, [](const Check& check) { return !check.added; });
  };
  if (std::ranges::none_of(loaded.tables, has_checks))
    fail(
        "there are no checks to run: give a suite, or a check such as --not-null FIELD; `sluice init DATA` writes a "
        "first suite");

  suite_ = plan_suite(std::move(loaded), {resources_, context.now, options_.mask, !options_.failed_rows.empty()});
  const bool quarantines =
      std::ranges::any_of(suite_.tables, [](const PlannedTable& table) { return !table.spec.quarantine.empty(); });
  // A mere wish is not worth fetching a whole table from its database.
  const bool wished = request_.failing_rows && std::ranges::none_of(suite_.tables, would_be_fetched);
  suite_.plan.keeps_all_rows = wished || quarantines || request_.split || !options_.failed_rows.empty();
  outputs_ = std::make_shared<OutputPlan>(suite_, options_, *named_, std::vector{suite.path, past_->path()});
}

bool Gate::is_open() const {
  return std::ranges::none_of(
      verdicts_, [](const std::vector<Verdict>& of_table) { return std::ranges::any_of(of_table, closes_gate); });
}

std::vector<Plan::Named> Gate::failed_checks(size_t table) const {
  std::vector<Plan::Named> named;
  for (const PlannedCheck& check : suite_.tables[table].checks) {
    if (check.check->rule->scope == Rule::Scope::Table || !check.error.empty()) continue;
    if (measurements_[0].measures[check.measures[0]].failed > 0)
      named.push_back({check.check->name, check.measures[0]});
  }
  return named;
}

std::vector<FailedRows> Gate::failing_rows() const {
  std::vector<FailedRows> all(suite_.tables.size());
  for (size_t table = 0; table < all.size(); ++table) {
    for (const auto& [check, measure] : failed_checks(table))
      all[table].add(check, measurements_[0].measures[measure].failed_rows);
  }
  return all;
}

void Gate::require_readable_remainders() {
  if (!is_open()) return;
  std::string reason;
  for (size_t i = 0; i < suite_.tables.size() && reason.empty(); ++i) {
    const OutputPlan::OfTable& paths = outputs_->tables[i];
    if (!paths.publish) continue;
    const PlannedTable& table = suite_.tables[i];
    reason = why_unreadable(table, set_aside_[i], measurements_.back().tables[i].rows, paths.fields, resources_);
    if (!reason.empty()) break;
    const OpenRequest open_request =
        open_request_for(table, suite_.tables, {.resources = resources_, .masks = options_.mask});
    reason = why_read_back_differs(table, *paths.publish, set_aside_[i], open_request);
    const bool no_check_to_blame = set_aside_[i].empty();
    if (!reason.empty() && no_check_to_blame) fail("cannot publish {}: {}", table.spec.name, reason);
  }
  if (reason.empty()) return;
  for (std::vector<Verdict>& of_table : verdicts_) {
    for (Verdict& verdict : of_table) fail_if_quarantined(verdict.result, reason);
  }
}

Result Gate::collect() {
  Result result{.scan = result_.scan, .dry_run = options_.dry_run, .warnings = warnings_};
  for (size_t i = 0; i < suite_.tables.size(); ++i) {
    const PlannedTable& table = suite_.tables[i];
    const ScanMetrics::Scanned& scanned = measurements_[0].tables[i];
    TableResult& out = result.tables.emplace_back(table.spec.name, table.source, scanned.rows,
                                                  table.data ? scanned.error : table.error);
    try {
      if (out.error.empty()) out.anomalies = explain(suite_, table, out.rows, verdicts_[i], resources_);
      if (out.error.empty()) out.notes = table.data->notes();
    } catch (const Error& error) {
      out.error = error.what();
    }
    for (const Verdict& verdict : verdicts_[i]) out.checks.push_back(verdict.result);
  }
  result.success = is_open() && result.errors().empty();
  return result;
}

Result Gate::run() {
  reporting_failure([&] {
    past_->read_baselines(suite_, warnings_);
    const ScanMetrics& measurements = measurements_.emplace_back(execute(suite_.plan, resources_));
    verdicts_ = judge(suite_, suite_.plan, measurements, resources_);
    quarantine();
    require_readable_remainders();
    result_ = collect();
    write_outputs();
  });
  return std::move(result_);
}

}  // namespace sluice
