// Decides which rows are set aside, and whether what is left may be published.
#include <algorithm>

#include "gate/gate.h"

namespace sluice {
namespace {

void close_gate(std::vector<Verdict>& verdicts, const std::string& reason) {
  for (Verdict& verdict : verdicts) {
    if (verdict.result.status != Status::Quarantined) continue;
    verdict.result.status = Status::Failed;
    verdict.result.notes.push_back(reason);
  }
}

}  // namespace

RowSet Gate::losers_among_the_rest(size_t measure, const RowSet& gone) const {
  if (gone.size() == 0) return measurements_[0].measures[measure].failed_rows;
  Plan again{suite_.plan.tables, {suite_.plan.measures[measure]}, 1, true};
  again.tables[again.measures[0].table].excluded = &gone;
  Measured measured = std::move(execute(again, resources_).measures[0]);
  if (!measured.error.empty()) throw Error(measured.error);
  return std::move(measured.failed_rows);
}

std::vector<RowSet> Gate::pick_among_clashes(const std::vector<Plan::Named>& keys, const RowSet& gone) const {
  // The row that one key keeps may lose under another, and the first must then pick again. If that never settles, the
  // first round stands: it sets aside more rows than it must, but leaves no clash.
  constexpr int kMostRounds = 8;
  std::vector<RowSet> losers(keys.size());
  std::vector<RowSet> first_round;
  for (int round = 0; round < kMostRounds; ++round) {
    bool changed = false;
    for (size_t i = 0; i < keys.size(); ++i) {
      RowSet others = gone;
      for (size_t other = 0; other < keys.size(); ++other) others.merge(other != i ? losers[other] : RowSet());
      RowSet now = losers_among_the_rest(keys[i].measure, others);
      changed |= keys.size() > 1 && now.first() != losers[i].first();
      losers[i] = std::move(now);
    }
    if (!changed) return losers;
    if (round == 0) first_round = losers;
  }
  return first_round;
}

void Gate::pick_rows_to_set_aside(size_t table) {
  Faults& aside = set_aside_[table];
  std::vector<Plan::Named> keys;
  for (size_t i = 0; i < verdicts_[table].size(); ++i) {
    const Verdict& verdict = verdicts_[table][i];
    const PlannedCheck& check = suite_.tables[table].checks[i];
    if (verdict.result.status != Status::Quarantined) continue;
    const bool is_key = check.check->rule->scope == Rule::Scope::Key;
    (is_key ? keys : set_aside_by_[table]).push_back({verdict.result.name, check.measures[0]});
    if (!is_key) aside.add(verdict.result.name, verdict.measured[0]->failed_rows);
  }
  // `unique` goes last and picks among the rows that are left, so that a good replay survives a broken first copy.
  const std::vector<RowSet> losers = pick_among_clashes(keys, aside.rows());
  for (size_t i = 0; i < keys.size(); ++i) {
    aside.add(keys[i].check, losers[i]);
    set_aside_by_[table].push_back(keys[i]);
  }
}

const Measurements& Gate::measure_what_is_left() {
  Plan again = suite_.plan;
  for (size_t table = 0; table < again.tables.size(); ++table) {
    again.tables[table].excluded = &set_aside_[table].rows();
    again.tables[table].set_aside_by = set_aside_by_[table];
  }
  return measurements_.emplace_back(execute(again, resources_));
}

void Gate::judge_what_is_left(const Measurements& left) {
  for (size_t table = 0; table < verdicts_.size(); ++table) {
    for (size_t i = 0; i < verdicts_[table].size(); ++i) {
      Verdict verdict = judge(suite_, suite_.tables[table], suite_.tables[table].checks[i], left);
      if (verdict.result.success || verdict.result.status == Status::Warned) continue;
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
    if (spec.quarantine.empty() && !wishes_.split)
      close_gate(verdicts_[table],
                 "nothing is set aside without `publish` and `quarantine` paths, so this closes the gate");
  }
  if (!is_open()) return;
  for (size_t table = 0; table < suite_.tables.size(); ++table) pick_rows_to_set_aside(table);
  if (std::ranges::all_of(set_aside_, &Faults::empty)) return;
  const Measurements& left = measure_what_is_left();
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
  if (is_open()) judge_what_is_left(left);
}

}  // namespace sluice
