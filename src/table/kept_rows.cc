#include "table/kept_rows.h"

#include <algorithm>

namespace sluice {

void FirstRows::insert(RowId row) {
  heap_.push_back(row);
  std::ranges::push_heap(heap_);
  if (heap_.size() > limit_) {
    std::ranges::pop_heap(heap_);
    heap_.pop_back();
  }
  if (heap_.size() == limit_) bound_ = heap_.front();
}

void FirstRows::add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark) {
  for (size_t i = 0; i < count && wants(from + i); ++i) {
    if (marks[i] == mark) insert(from + i);
  }
}

std::vector<RowId> FirstRows::first(size_t count) const {
  std::vector<RowId> rows = heap_;
  std::ranges::sort(rows);
  rows.resize(std::min(rows.size(), count));
  return rows;
}

KeptRows::KeptRows(size_t limit) : rows_(FirstRows(limit)) {
  if (limit == kAll) rows_ = RowSet();
}

void KeptRows::add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark) {
  std::visit([&](auto& rows) { rows.add_marked(from, count, marks, mark); }, rows_);
}

void KeptRows::merge(const KeptRows& other) {
  if (auto* all_rows = std::get_if<RowSet>(&rows_)) {
    all_rows->merge(std::get<RowSet>(other.rows_));
    return;
  }
  for (const RowId row : other.first()) add(row);
}

std::vector<RowId> KeptRows::first(size_t count) const {
  return std::visit([count](const auto& rows) { return rows.first(count); }, rows_);
}

}  // namespace sluice
