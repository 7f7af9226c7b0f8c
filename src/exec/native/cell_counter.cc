#include "exec/native/cell_counter.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "expr/apply.h"

namespace sluice {

void CellCounter::count(const std::vector<ExprPtr>& columns, const uint8_t* outcomes, uint8_t outcome, const Rows& rows,
                        ValueCounts& counts) {
  if (!counts.is_counting()) return;
  pick_each(outcomes, outcome, rows.size);
  if (picked_.empty()) return;
  const Vector& first = rows.columns[columns[0]->column];
  if (columns.size() == 1 && first.codes != nullptr) merge_by_code(first);
  if (!gather(columns, rows)) return counts.give_up();

  std::vector<Vector> vectors;
  for (size_t i = 0; i < columns.size(); ++i)
    vectors.push_back({{Kind::Any}, Layout::Values, &cells_[i * picked_.size()]});
  std::vector<const Vector*> parts;
  for (const Vector& vector : vectors) parts.push_back(&vector);
  const std::string_view* values = encoder_.encode(parts, picked_.size(), nullptr, *columns[0]->locale);
  for (size_t i = 0; i < picked_.size(); ++i) counts.add(values[i], picked_[i].copies);
}

void CellCounter::pick_each(const uint8_t* outcomes, uint8_t outcome, size_t count) {
  picked_.clear();
  for (size_t from = 0; from < count;) {
    const auto* found = static_cast<const uint8_t*>(std::memchr(outcomes + from, outcome, count - from));
    if (found == nullptr) return;
    const size_t row = found - outcomes;
    picked_.push_back({row, 1});
    from = row + 1;
  }
}

void CellCounter::merge_by_code(const Vector& column) {
  // Past the dictionary's own codes there is one for each State.
  copies_.resize(std::max(copies_.size(), column.entries + kUnreadable + 1));
  const auto copies_of = [&](const Picked& picked) -> uint32_t& {
    const uint8_t state = column.states != nullptr ? column.states[picked.row] : uint8_t{kPresent};
    return copies_[state == kPresent ? column.codes[picked.row] : column.entries + state];
  };
  size_t kept = 0;
  for (const Picked picked : picked_) {
    uint32_t& copies = copies_of(picked);
    ++copies;
    if (copies > 1) continue;
    picked_[kept] = picked;
    ++kept;
  }
  picked_.resize(kept);
  for (Picked& picked : picked_) picked.copies = std::exchange(copies_of(picked), 0);
}

bool CellCounter::gather(const std::vector<ExprPtr>& columns, const Rows& rows) {
  cells_.clear();
  for (const ExprPtr& column : columns) {
    for (const Picked& picked : picked_)
      cells_.push_back(apply_cell_rules(*column, rows.columns[column->column].at(picked.row)));
  }
  return std::ranges::count(cells_, Kind::Unreadable, &Value::kind) == 0;
}

}  // namespace sluice
