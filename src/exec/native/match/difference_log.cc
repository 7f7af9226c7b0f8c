#include "exec/native/match/difference_log.h"

#include <algorithm>
#include <utility>

#include "base/short_copy.h"

namespace sluice {
namespace {

/// No report shows more.
constexpr size_t kMostExamples = 1000;

}  // namespace

DifferenceLog::DifferenceLog(const Match& match, const JobSetting& setting)
    : most_examples_(std::min(setting.rows_kept, kMostExamples)), found_(match.terms), failed_rows_(setting.rows_kept) {
  for (size_t column = 0; column < match.values.size(); ++column)
    comparers_.emplace_back(*match.values[column], *match.other.values[column], match.terms->tolerance);
}

bool DifferenceLog::wants(RowChange change, RowId row) const {
  const std::map<RowId, DifferingRow>& kept = examples_[static_cast<size_t>(change)];
  return kept.size() < most_examples_ || (!kept.empty() && row < kept.rbegin()->first);
}

void DifferenceLog::keep(RowId row, DifferingRow example) {
  std::map<RowId, DifferingRow>& kept = examples_[static_cast<size_t>(example.change)];
  kept.emplace(row, std::move(example));
  if (kept.size() > most_examples_) kept.erase(std::prev(kept.end()));
}

void DifferenceLog::keep_single(RowChange change, MatchSide side, RowId row) {
  if (!wants(change, row)) return;
  DifferingRow example{.change = change};
  (side == MatchSide::Ours ? example.ours : example.theirs) = row;
  keep(row, std::move(example));
}

void DifferenceLog::add_pair(RowId our_row, std::string_view our_cells, RowId their_row, std::string_view their_cells) {
  changed_columns_.clear();
  for (size_t column = 0; column < comparers_.size(); ++column) {
    const std::string_view ours = take_cell(our_cells);
    const std::string_view theirs = take_cell(their_cells);
    if (equal_short(ours, theirs)) continue;
    const Likeness likeness = comparers_[column].compare_cells(unpack_cell(ours), unpack_cell(theirs));
    if (likeness == Likeness::Same) continue;
    changed_columns_.push_back(column);
    ++found_.changed_cells[column];
    if (likeness == Likeness::Respelled) ++found_.respelled_cells[column];
  }
  if (changed_columns_.empty()) {
    add_unchanged();
    return;
  }
  ++found_.changed;
  failed_rows_.add(our_row);
  if (wants(RowChange::Changed, our_row))
    keep(our_row, {.change = RowChange::Changed, .ours = our_row, .theirs = their_row, .columns = changed_columns_});
}

void DifferenceLog::add_unpaired(MatchSide side, RowId row) {
  const bool is_ours = side == MatchSide::Ours;
  ++(is_ours ? found_.added : found_.removed);
  if (is_ours) failed_rows_.add(row);
  keep_single(is_ours ? RowChange::Added : RowChange::Removed, side, row);
}

void DifferenceLog::add_unreadable_key(MatchSide side, RowId row) {
  ++found_.unreadable_keys;
  add_unpaired(side, row);
}

void DifferenceLog::add_repeated_row(MatchSide side, RowId row, bool repeats_on_its_side) {
  const bool is_ours = side == MatchSide::Ours;
  ++(is_ours ? found_.our_repeated_rows : found_.their_repeated_rows);
  if (is_ours) failed_rows_.add(row);
  if (repeats_on_its_side) keep_single(is_ours ? RowChange::RepeatedInOurs : RowChange::RepeatedInTheirs, side, row);
}

void DifferenceLog::finish(std::vector<DifferenceLog>& logs, Metric& out) {
  DifferenceLog& total = logs.front();
  for (DifferenceLog& log : logs) {
    out.failed_rows.add(log.failed_rows_);
    if (&log == &total) continue;
    total.found_.add_counts(log.found_);
    for (auto& of_one_change : log.examples_) {
      for (auto& [row, example] : of_one_change) total.keep(row, std::move(example));
    }
  }
  for (auto& of_one_change : total.examples_) {
    for (auto& [row, example] : of_one_change) total.found_.examples.push_back(std::move(example));
  }
  std::move(total.found_).move_into(out);
}

}  // namespace sluice
