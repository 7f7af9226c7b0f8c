#include "table/names.h"

#include <algorithm>
#include <functional>

#include "base/fail.h"
#include "base/suggest.h"
#include "base/text.h"
#include "table/list_field.h"
#include "table/misread_list.h"

namespace sluice {
namespace {

/// The fields inside a column are left out, since the keys of an object may be data.
std::string list_columns(const std::vector<Column>& columns) {
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (!column.child) names.push_back(column.name);
  }
  return list_choices(names);
}

/// For `items.sku`, where `items` is nested but has no fields of its own, as a list has none.
std::string offer_elements(const std::string& field, const ColumnIndex& index, const std::vector<Column>& columns) {
  for (size_t dot = field.find('.'); dot != std::string::npos; dot = field.find('.', dot + 1)) {
    const std::vector<size_t> found = index.matching(field.substr(0, dot));
    if (found.size() != 1 || columns[found[0]].type.kind != Kind::Nested) continue;
    const std::string& parent = columns[found[0]].name;
    const auto is_inside = [&](const Column& column) { return column.child && column.name.starts_with(parent + "."); };
    if (std::ranges::none_of(columns, is_inside))
      return format("; if {} is a list, write {}", parent, quoted_as_elements(field, dot));
  }
  return "";
}

}  // namespace

std::vector<size_t> ColumnIndex::matching(std::string_view field) const {
  const std::vector<Column>& columns = *columns_;
  for (size_t added = indexed_; added < columns.size(); ++added) positions_[fold(columns[added].name)].push_back(added);
  indexed_ = columns.size();
  const auto alike = positions_.find(fold(field));
  if (alike == positions_.end()) return {};
  std::vector<size_t> found = alike->second;
  const auto prefer = [&found](const auto& is_better) {
    if (std::ranges::any_of(found, is_better)) std::erase_if(found, std::not_fn(is_better));
  };
  prefer([&](size_t position) { return columns[position].name == field; });
  prefer([&](size_t position) { return !columns[position].child; });
  return found;
}

size_t ColumnIndex::find(std::string_view field) const {
  const std::vector<size_t> found = matching(field);
  if (found.size() == 1) return found[0];
  if (!found.empty())
    fail("{} columns are named {}; rename one, or name them all with `header`", found.size(), quote(field));
  if (const std::optional<ListField> elements = parse_list_field(field)) {
    // A list that is not there is the first thing to say.
    static_cast<void>(find(elements->list));
    throw Error(say_elements_are_refused(std::string(field)));
  }
  std::string near = offer_elements(std::string(field), *this, *columns_);
  if (near.empty()) near = offer_near_column(*columns_, field);
  throw AbsentColumn(format("no column is named {}{}", quote(field), near.empty() ? list_columns(*columns_) : near),
                     field);
}

std::vector<size_t> matching_columns(const std::vector<Column>& columns, std::string_view field) {
  return ColumnIndex(columns).matching(field);
}

std::string folded_path(std::string_view path) {
  std::string folded;
  for (const std::string& name : split(path, '.')) folded += fold(name) + ".";
  return folded;
}

std::string offer_near_column(const std::vector<Column>& columns, std::string_view field) {
  std::vector<std::string> names;
  for (const Column& column : columns) {
    // A key that is no plain name is likely to be data, as in an object keyed by email address.
    const bool may_be_data = column.child && column.name.find_first_of("@ +-/:") != std::string::npos;
    if (!may_be_data) names.push_back(column.name);
  }
  return offer_near_name(field, names);
}

}  // namespace sluice
