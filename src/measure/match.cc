#include "measure/match.h"

namespace sluice {

Differences::Differences(std::shared_ptr<const MatchTerms> of_match)
    : terms(std::move(of_match)), changed_cells(terms->values.size()), respelled_cells(terms->values.size()) {}

void Differences::add_counts(const Differences& more) {
  added += more.added;
  removed += more.removed;
  changed += more.changed;
  unchanged += more.unchanged;
  repeated_keys += more.repeated_keys;
  our_repeated_rows += more.our_repeated_rows;
  their_repeated_rows += more.their_repeated_rows;
  unreadable_keys += more.unreadable_keys;
  for (size_t column = 0; column < changed_cells.size(); ++column) {
    changed_cells[column] += more.changed_cells[column];
    respelled_cells[column] += more.respelled_cells[column];
  }
}

uint64_t Differences::rows_at_fault() const {
  return added + removed + changed + our_repeated_rows + their_repeated_rows;
}

std::vector<std::pair<std::string, uint64_t>> Differences::changed_columns() const {
  std::vector<std::pair<std::string, uint64_t>> columns;
  for (size_t column = 0; column < changed_cells.size(); ++column) {
    if (changed_cells[column] > 0) columns.emplace_back(terms->values[column].ours, changed_cells[column]);
  }
  return columns;
}

void Differences::move_into(Metric& metric) && {
  metric.failed = added + changed + our_repeated_rows;
  metric.asserted = metric.failed + unchanged;
  metric.own = std::make_shared<const Differences>(std::move(*this));
}

const Differences* differences_in(const Metric& metric) {
  const auto* found = std::get_if<std::shared_ptr<const Differences>>(&metric.own);
  return found != nullptr ? found->get() : nullptr;
}

}  // namespace sluice
