#include "formats/arrow/lazy_frame.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"

namespace sluice {
namespace {

using Names = std::unordered_set<std::string>;

/// A dotted name, and each struct that it could lie in, folded.
std::vector<std::string> with_parents(const std::string& field) {
  std::vector<std::string> paths = {fold(field)};
  for (size_t dot = field.find('.'); dot != std::string::npos; dot = field.find('.', dot + 1))
    paths.push_back(fold(std::string_view(field).substr(0, dot)));
  return paths;
}

Names folded(const std::vector<std::string>& names) {
  Names all;
  for (const std::string& name : names) all.insert(fold(name));
  return all;
}

/// The fields that the suite names, and the structs that they could lie in.
Names named_by(const OpenRequest& open_request) {
  Names named;
  for (const auto* fields : {&open_request.fields, &open_request.other_fields}) {
    for (const std::string& field : *fields) {
      for (std::string& path : with_parents(field)) named.insert(std::move(path));
    }
  }
  return named;
}

/// The children of a frame's struct are often the keys of dicts, and so data. Inside a masked field, only those that
/// the suite names keep their names.
void hide_masked_keys(std::vector<Column>& columns, const OpenRequest& open_request) {
  const Names masked = folded(open_request.masked);
  const Names named = named_by(open_request);
  for (Column& column : columns) {
    if (!column.child || named.contains(fold(column.name))) continue;
    const std::vector<std::string> paths = with_parents(column.name);
    const auto parent = std::ranges::find_if(paths, [&](const std::string& path) { return masked.contains(path); });
    if (parent != paths.end()) column.name = *parent + ".<masked>";
  }
}

bool is_unconverted(const Column& column) { return !column.child && column.type.kind == Kind::Missing; }

}  // namespace

LazyFrame::LazyFrame(std::vector<std::string> names, std::vector<std::string> labels, Load load, Take take)
    : names_(std::move(names)), labels_(std::move(labels)), load_(std::move(load)), take_(std::move(take)) {}

std::vector<bool> LazyFrame::wanted_by(const OpenRequest& open_request) const {
  const Names named = named_by(open_request);
  std::vector<bool> wanted;
  for (const std::string& name : names_) wanted.push_back(open_request.every_column || named.contains(fold(name)));
  if (labels_.empty()) return wanted;
  const Names masked = folded(open_request.masked);
  const Names columns = folded(names_);
  for (const std::string& label : labels_)
    wanted.push_back((labels_are_columns_ || masked.contains(fold(label))) && !columns.contains(fold(label)));
  return wanted;
}

void LazyFrame::open(const OpenRequest& open_request) {
  held_ = hold_stream(load_(wanted_by(open_request)));
  columns_ = held_->columns();
  // A label passes for a child, which a mask can find, but which is neither shown in a row nor part of the schema.
  size_t top_level = 0;
  for (Column& column : columns_) {
    if (!column.child) ++top_level;
    if (top_level > names_.size() && !names_.empty() && !labels_are_columns_) column.child = true;
  }
  if (!open_request.masked.empty()) hide_masked_keys(columns_, open_request);
}

std::vector<Record> LazyFrame::fetch(std::span<const uint64_t> rows, const Resources& resources) {
  const std::vector<Record> checked = held_->fetch(rows, resources);
  // What was checked stays as it was checked, and the other columns are filled in.
  const bool is_whole = labels_are_columns_ || std::ranges::none_of(columns_, is_unconverted);
  const std::vector<Record> whole = is_whole ? checked : all_rows(take_(rows), resources);
  std::vector<Record> records;
  for (size_t i = 0; i < checked.size(); ++i) {
    std::vector<Value> top_level;
    for (const Record::Field& field : whole.at(i).fields) {
      if (!field.child) top_level.push_back(field.value);
    }
    Record record{.row = checked[i].row};
    size_t position = 0;
    for (size_t c = 0; c < columns_.size(); ++c) {
      const Column& column = columns_[c];
      record.add(column.name, is_unconverted(column) ? top_level.at(position) : checked[i].fields[c].value,
                 column.child);
      if (!column.child) ++position;
    }
    records.push_back(std::move(record));
  }
  return records;
}

}  // namespace sluice
