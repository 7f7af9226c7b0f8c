#include "gate/quarantine.h"

#include <algorithm>
#include <map>

#include "gate/row_picker.h"
#include "judge/groups.h"
#include "judge/judge.h"

namespace sluice {
namespace {

std::vector<RowPicker::Candidate> candidates_among(const PlannedTable& table, const std::vector<Verdict>& verdicts) {
  std::vector<RowPicker::Candidate> candidates;
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (verdicts[i].status == Status::Quarantined) candidates.push_back({&table.checks[i], verdicts[i].metrics[0]});
  }
  return candidates;
}

/// Why that many rows may not be set aside, or nothing if they may.
std::optional<std::string> excess_over_limit(const TableSpec& table, uint64_t set_aside, uint64_t rows) {
  const std::optional<uint64_t>& most_rows = table.max_quarantined_rows;
  const Share& most_share = table.max_quarantined_share;
  const bool is_within_limit =
      most_rows ? set_aside <= *most_rows : most_share.compare(Value::integer(set_aside), Value::integer(rows)) <= 0;
  if (is_within_limit) return std::nullopt;
  const std::string limit = most_rows ? std::to_string(*most_rows) : most_share.text;
  return format(
      "{} of {} rows ({}) would be set aside, more than `max_quarantined: {}`, so the batch is taken as broken",
      set_aside, rows, percentage(set_aside, rows), limit);
}

/// How many of the rows set aside count towards `max_quarantined`. Those that fail only waived checks do not.
uint64_t rows_not_waived(const std::vector<Verdict>& verdicts, uint64_t set_aside) {
  uint64_t at_most = 0;
  for (const Verdict& verdict : verdicts) {
    if (verdict.status == Status::Quarantined && !verdict.waiver) at_most += verdict.metrics[0]->failed;
  }
  const bool some_are_waived = std::ranges::any_of(
      verdicts, [](const Verdict& verdict) { return verdict.status == Status::Quarantined && verdict.waiver; });
  return some_are_waived ? std::min(at_most, set_aside) : set_aside;
}

/// A check's verdict, given how it fares on the input and on what quarantine leaves of that.
Verdict combined(const Check& check, Verdict of_input, Verdict of_rest, bool has_own_gate) {
  if (of_rest.holds()) return of_input;
  if (of_rest.status == Status::Warned || of_rest.status == Status::Waived) {
    if (!of_input.holds()) return of_input;
    of_input.status = of_rest.status;
    of_input.waiver = of_rest.waiver;
    of_input.notes.push_back("after quarantine, " + message_of(without_cells(*of_rest.finding), check));
    return of_input;
  }
  if (of_rest.status == Status::Quarantined) of_rest.status = Status::Failed;
  of_rest.notes.push_back(format("this is what would be left after quarantine, so {} published",
                                 has_own_gate ? "the table is not" : "nothing is"));
  return of_rest;
}

/// A row that loses a clash is kept if the row that it lost to is set aside, so it must not be shown as quarantined.
void account_for_kept_rows(const RowPicker& picker, const PlannedCheck& key, bool strict, Verdict& verdict) {
  static const Metric no_rows;
  const uint64_t set_aside = picker.count_of(key);
  if (set_aside == verdict.metrics[0]->failed) return;
  const auto note = [&](const std::string& how_many, std::string_view which) {
    verdict.notes.push_back(
        format("this check sets aside {} of these rows; for {}, another check has set aside the row itself or the one "
               "that it clashes with",
               how_many, which));
  };
  if (set_aside > 0) {
    verdict.set_aside = picker.examples_of(key);
    note(std::to_string(set_aside), "each of the others");
    return;
  }
  verdict.set_aside = &no_rows;
  // An open gate has no warnings under `--strict`, and what is left has passed it.
  if (!strict) verdict.status = Status::Warned;
  note("none", "each");
}

/// Builds one Quarantine. Its steps come in the order in which they are declared, each for the tables whose gates are
/// still open. Those refer to no others, so a gate that closes on the way changes nothing that they were judged by.
class Quarantiner {
 public:
  Quarantiner(const MeasuredSuite& input, Verdicts verdicts, Gates gates, const Resources& resources)
      : suite_(input.suite), whole_(input.metrics), resources_(resources) {
    made_.verdicts = std::move(verdicts);
    for (const ScanMetrics::Scanned& table : whole_.tables) made_.tables.push_back({.rows_left = table.rows});
    made_.gates = std::move(gates);
    for (size_t table = 0; table < suite_.tables.size(); ++table) {
      if (!input.error_of(table).empty()) made_.gates.close(table);
    }
  }

  [[nodiscard]] bool any_gate_is_open() const { return !open_tables().empty(); }

  /// Rows can be set aside in memory only if the caller holds them, and so can ask which they are. Nor can those of a
  /// table that is published: they would be lost.
  void require_quarantine_paths(bool in_memory) {
    for (size_t table = 0; table < suite_.tables.size(); ++table) {
      const TableSpec& spec = suite_.tables[table].spec;
      const bool is_split_by_caller = in_memory && spec.is_held_by_caller();
      const bool needs_path = !is_split_by_caller || !spec.publish.empty();
      if (needs_path && spec.quarantine.empty())
        refuse(table, "nothing is set aside without `publish` and `quarantine` paths, so this closes the gate");
    }
    made_.gates.close_for(made_.verdicts);
  }

  /// Returns whether it picked any.
  bool pick_rows() {
    bool picked_any = false;
    for (const size_t table : open_tables()) {
      const std::vector<RowPicker::Candidate> checks = candidates_among(suite_.tables[table], made_.verdicts[table]);
      const RowPicker& picker =
          pickers_.try_emplace(table, suite_.plan, table, checks, resources_, made_.picked).first->second;
      made_.tables[table].rows = picker.rows();
      made_.tables[table].steps = picker.steps();
      picked_any |= !made_.tables[table].rows.empty();
    }
    return picked_any;
  }

  void measure_the_rest() {
    rest_ = suite_.plan;
    for (size_t table = 0; table < suite_.tables.size(); ++table) {
      rest_.tables[table].excluded = &made_.tables[table].rows.rows();
      rest_.tables[table].set_aside_by = made_.tables[table].steps;
    }
    made_.left = std::make_unique<const ScanMetrics>(execute(rest_, resources_));
    for (const size_t table : open_tables()) {
      const ScanMetrics::Scanned& left = made_.left->tables[table];
      if (!left.error.empty()) throw Error(left.error);
      made_.tables[table].rows_left = left.rows;
    }
  }

  void limit_rows_set_aside() {
    for (const size_t table : open_tables()) {
      const uint64_t rows = whole_.tables[table].rows;
      const uint64_t set_aside = rows_not_waived(made_.verdicts[table], rows - made_.tables[table].rows_left);
      if (const auto excess = excess_over_limit(suite_.tables[table].spec, set_aside, rows)) refuse(table, *excess);
    }
    made_.gates.close_for(made_.verdicts);
  }

  void judge_the_rest(const Baselines& baselines) {
    Verdicts of_rest = judge(suite_, rest_, *made_.left, baselines, resources_);
    for (const size_t table : open_tables()) {
      const std::vector<PlannedCheck>& checks = suite_.tables[table].checks;
      for (size_t i = 0; i < checks.size(); ++i) {
        // A monitor has learned from whole batches, so it cannot judge a part of one.
        if (checks[i].check->claim.watch) continue;
        Verdict& verdict = made_.verdicts[table][i];
        verdict = combined(*checks[i].check, std::move(verdict), std::move(of_rest[table][i]), suite_.gates_each_table);
      }
    }
    made_.gates.close_for(made_.verdicts);
  }

  void account_for_keys() {
    for (const size_t table : open_tables()) {
      const std::vector<PlannedCheck>& checks = suite_.tables[table].checks;
      for (size_t i = 0; i < checks.size(); ++i) {
        Verdict& verdict = made_.verdicts[table][i];
        if (verdict.status == Status::Quarantined && checks[i].check->rule->scope == Rule::Scope::Key)
          account_for_kept_rows(pickers_.at(table), checks[i], suite_.strict, verdict);
      }
    }
  }

  Quarantine finish() {
    for (size_t table = 0; table < suite_.tables.size(); ++table)
      made_.gates.withdraw_quarantine(table, made_.verdicts[table]);
    return std::move(made_);
  }

 private:
  [[nodiscard]] std::vector<size_t> open_tables() const { return made_.gates.open_tables(); }

  void refuse(size_t table, const std::string& reason) {
    for (Verdict& verdict : made_.verdicts[table]) fail_if_quarantined(verdict, reason);
  }

  const PlannedSuite& suite_;
  const ScanMetrics& whole_;
  const Resources& resources_;
  /// By table.
  std::map<size_t, RowPicker> pickers_;
  /// The suite's plan, less the rows set aside.
  Plan rest_;
  Quarantine made_;
};

}  // namespace

Quarantine quarantine_rows(const MeasuredSuite& input, Verdicts verdicts, Gates gates, const Baselines& baselines,
                           bool in_memory, const Resources& resources) {
  Quarantiner steps(input, std::move(verdicts), std::move(gates), resources);
  steps.require_quarantine_paths(in_memory);
  const bool picked_any = steps.pick_rows();
  if (!picked_any) return steps.finish();

  steps.measure_the_rest();
  steps.limit_rows_set_aside();
  if (steps.any_gate_is_open()) steps.judge_the_rest(baselines);
  steps.account_for_keys();
  return steps.finish();
}

}  // namespace sluice
