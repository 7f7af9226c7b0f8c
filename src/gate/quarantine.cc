// Decides which rows are set aside, and whether what is left may be published.
#include <algorithm>

#include "gate/gate.h"
#include "gate/row_picker.h"

namespace sluice {
namespace {

void close_gate(std::vector<Verdict>& verdicts, const std::string& reason) {
  for (Verdict& verdict : verdicts) fail_if_quarantined(verdict.result, reason);
}

std::vector<RowPicker::Candidate> candidates_among(const PlannedTable& table, const std::vector<Verdict>& verdicts) {
  std::vector<RowPicker::Candidate> candidates;
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (verdicts[i].result.status == Status::Quarantined)
      candidates.push_back({&table.checks[i], verdicts[i].measured[0]});
  }
  return candidates;
}

/// A row that loses a clash is kept if the row that it lost to is set aside, so it must not be shown as quarantined.
void account_for_kept_rows(const RowPicker& picker, const PlannedCheck& key, bool strict, Verdict& verdict) {
  static const Metric nothing;
  const uint64_t set_aside = picker.count_of(key);
  const uint64_t kept = verdict.measured[0]->failed - set_aside;
  if (kept == 0) return;
  verdict.set_aside = set_aside > 0 ? picker.examples_of(key) : &nothing;
  // An open gate has no warnings under `--strict`, and what is left has passed it.
  if (set_aside == 0 && !strict) verdict.result.status = Status::Warned;
  verdict.result.notes.push_back(
      format("this check sets aside {} of these rows; for {}, another check has set aside the row itself or the one "
             "that it clashes with",
             set_aside == 0 ? "none" : std::to_string(set_aside), set_aside == 0 ? "each" : "each of the others"));
}

/// For a check with `on_fail: warn` that holds for the input, but not for what is published.
void warn_of_the_rest(const CheckResult& of_the_rest, CheckResult& of_the_input) {
  if (!of_the_input.success) return;
  of_the_input.status = Status::Warned;
  of_the_input.notes.push_back("after quarantine, " + of_the_rest.message);
}

}  // namespace

void Gate::set_rows_aside() {
  std::deque<RowPicker> pickers;
  for (size_t table = 0; table < suite_.tables.size(); ++table) {
    const RowPicker& picker = pickers.emplace_back(
        suite_.plan, table, candidates_among(suite_.tables[table], verdicts_[table]), resources_, picked_);
    set_aside_[table] = picker.rows();
    set_aside_by_[table] = picker.steps();
  }
  if (std::ranges::all_of(set_aside_, &FailedRows::empty)) return;
  judge_what_is_left();
  if (!is_open()) return;
  for (size_t table = 0; table < suite_.tables.size(); ++table) {
    const std::vector<PlannedCheck>& checks = suite_.tables[table].checks;
    for (size_t i = 0; i < checks.size(); ++i) {
      Verdict& verdict = verdicts_[table][i];
      if (verdict.result.status == Status::Quarantined && checks[i].check->rule->scope == Rule::Scope::Key)
        account_for_kept_rows(pickers[table], checks[i], suite_.strict, verdict);
    }
  }
}

void Gate::limit_rows_set_aside(const ScanMetrics& left) {
  for (size_t table = 0; table < suite_.tables.size(); ++table) {
    if (!left.tables[table].error.empty()) throw Error(left.tables[table].error);
    const TableSpec& spec = suite_.tables[table].spec;
    const uint64_t rows = measurements_[0].tables[table].rows;
    const uint64_t aside = rows - left.tables[table].rows;
    const auto most = spec.max_quarantined_rows;
    if (most ? aside <= *most : spec.max_quarantined_share.compare(Value::integer(aside), Value::integer(rows)) <= 0)
      continue;
    close_gate(
        verdicts_[table],
        format(
            "{} of {} rows ({}) would be set aside, more than `max_quarantined: {}`, so the batch is taken as broken",
            aside, rows, percentage(aside, rows), most ? std::to_string(*most) : spec.max_quarantined_share.text));
  }
}

void Gate::judge_what_is_left() {
  Plan again = suite_.plan;
  for (size_t table = 0; table < again.tables.size(); ++table) {
    again.tables[table].excluded = &set_aside_[table].rows();
    again.tables[table].set_aside_by = set_aside_by_[table];
  }
  const ScanMetrics& left = measurements_.emplace_back(execute(again, resources_));
  limit_rows_set_aside(left);
  if (!is_open()) return;
  std::vector<std::vector<Verdict>> of_the_rest = judge(suite_, again, left, resources_);
  for (size_t table = 0; table < verdicts_.size(); ++table) {
    for (size_t i = 0; i < verdicts_[table].size(); ++i) {
      Verdict& verdict = of_the_rest[table][i];
      if (verdict.result.success) continue;
      if (verdict.result.status == Status::Warned) {
        warn_of_the_rest(verdict.result, verdicts_[table][i].result);
        continue;
      }
      if (verdict.result.status == Status::Quarantined) verdict.result.status = Status::Failed;
      verdict.result.notes.emplace_back("this is what would be left after quarantine, so nothing is published");
      verdicts_[table][i] = std::move(verdict);
    }
  }
}

void Gate::quarantine() {
  set_aside_.resize(suite_.tables.size());
  set_aside_by_.resize(suite_.tables.size());
  for (size_t table = 0; table < suite_.tables.size(); ++table) {
    const TableSpec& spec = suite_.tables[table].spec;
    if (spec.quarantine.empty() && !request_.split)
      close_gate(verdicts_[table],
                 "nothing is set aside without `publish` and `quarantine` paths, so this closes the gate");
  }
  if (is_open()) set_rows_aside();
  if (is_open()) return;
  for (std::vector<Verdict>& of_table : verdicts_)
    close_gate(of_table, "nothing is set aside, since the gate is closed");
}

}  // namespace sluice
