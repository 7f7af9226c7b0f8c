#include "table/failed_rows.h"

#include "base/assert.h"

namespace sluice {

void FailedRows::add(const std::string& check, const KeptRows& failing) {
  const RowSet* all = failing.all();
  // Were a few examples taken for all, the other rows would be published.
  if (all == nullptr && !failing.first(1).empty()) unreachable();
  by_check_.push_back({check, all != nullptr ? *all : RowSet()});
  rows_.merge(by_check_.back().rows);
}

std::string FailedRows::checks_of(RowId row) const {
  std::string names;
  append_checks(row, names);
  return names;
}

void FailedRows::append_checks(RowId row, std::string& names) const {
  const bool is_only_check = by_check_.size() == 1;
  for (const OfCheck& check : by_check_) {
    if (!is_only_check && !check.rows.contains(row)) continue;
    if (!names.empty()) names += "; ";
    names += check.name;
  }
}

}  // namespace sluice
