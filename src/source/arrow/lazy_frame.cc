#include "source/arrow/lazy_frame.h"

#include <algorithm>

#include "source/names.h"

namespace sluice {

LazyFrame::LazyFrame(const std::vector<std::string>& names, Load load, Take take)
    : load_(std::move(load)), take_(std::move(take)) {
  for (const std::string& name : names) names_.push_back({name});
}

void LazyFrame::open(const Opening& opening) {
  std::vector<bool> wanted(names_.size(), opening.every_column);
  for (const auto* fields : {&opening.fields, &opening.other_fields}) {
    for (const std::string& field : *fields) {
      // The field itself, and each struct that it could lie in.
      for (size_t end = field.size(); end != std::string::npos;
           end = end > 0 ? field.rfind('.', end - 1) : std::string::npos) {
        for (const size_t column : matching_columns(names_, field.substr(0, end))) wanted[column] = true;
      }
    }
  }
  held_ = hold_stream(load_(wanted));
}

std::vector<Record> LazyFrame::fetch(std::span<const uint64_t> rows, const Resources& resources) {
  std::vector<Record> records = held_->fetch(rows, resources);
  if (std::ranges::find(columns(), Kind::Missing, [](const Column& column) { return column.type.kind; }) ==
      columns().end())
    return records;
  // What was checked stays as it was checked, and the other columns are filled in.
  const std::vector<Record> whole = all_rows(take_(rows), resources);
  for (size_t i = 0; i < records.size(); ++i) {
    auto other = whole.at(i).fields.begin();
    Record filled{.row = records[i].row};
    for (size_t c = 0; c < columns().size(); ++c) {
      const Column& column = columns()[c];
      while (!column.child && other->child) ++other;
      filled.add(column.name,
                 !column.child && column.type.kind == Kind::Missing ? other->value : records[i].fields[c].value,
                 column.child);
      if (!column.child) ++other;
    }
    records[i] = std::move(filled);
  }
  return records;
}

}  // namespace sluice
