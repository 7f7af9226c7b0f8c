#include "table/failed_rows.h"

#include "base/assert.h"

namespace sluice {
namespace {

void append_name(const std::string& name, std::string& names) {
  if (!names.empty()) names += "; ";
  names += name;
}

}  // namespace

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
    if (is_only_check || check.rows.contains(row)) append_name(check.name, names);
  }
}

void FailedRows::each_row(const std::function<void(RowId, const std::string&)>& visit) const {
  std::vector<RowSet::Cursor> cursors;
  for (const OfCheck& check : by_check_) cursors.emplace_back(check.rows);
  std::string names;
  for (RowSet::Cursor any(rows_); any.row() != RowSet::Cursor::kEnd; any.advance()) {
    names.clear();
    for (size_t i = 0; i < cursors.size(); ++i) {
      if (cursors[i].row() != any.row()) continue;
      append_name(by_check_[i].name, names);
      cursors[i].advance();
    }
    visit(any.row(), names);
  }
}

}  // namespace sluice
