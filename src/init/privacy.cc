#include "init/privacy.h"

#include <algorithm>
#include <unordered_map>

#include "init/personal.h"
#include "table/names.h"

namespace sluice {
namespace {

using Texts = std::vector<std::string>;

/// For each column, the one whose name is the longest dotted start of its own.
std::vector<std::optional<size_t>> parents_of(const Texts& names) {
  std::unordered_map<std::string_view, size_t> positions;
  for (size_t i = 0; i < names.size(); ++i) positions.try_emplace(names[i], i);
  std::vector<std::optional<size_t>> parents(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    std::string_view start = names[i];
    while (!parents[i] && start.find('.') != std::string_view::npos) {
      start = start.substr(0, start.rfind('.'));
      if (const auto found = positions.find(start); found != positions.end()) parents[i] = found->second;
    }
  }
  return parents;
}

/// For each column, whether its name means it and no other. A top-level column hides a child of the same name.
std::vector<bool> singled_out(const std::vector<Column>& columns) {
  std::unordered_map<std::string_view, size_t> top_level;
  std::unordered_map<std::string_view, size_t> children;
  for (const Column& column : columns) {
    auto& counts = column.child ? children : top_level;
    ++counts[column.name];
  }
  std::vector<bool> alone;
  for (const Column& column : columns) {
    const size_t rivals = top_level[column.name] + (column.child ? children[column.name] : 0);
    alone.push_back(rivals == 1);
  }
  return alone;
}

void link_to_parents(std::vector<ColumnProfile>& profiles) {
  Texts names(profiles.size());
  std::ranges::transform(profiles, names.begin(), &ColumnProfile::name);
  const std::vector<std::optional<size_t>> parents = parents_of(names);
  for (size_t i = 0; i < profiles.size(); ++i) profiles[i].parent = parents[i];
}

/// A struct's fields are declared, where the keys of a JSON object may be data.
bool is_json_key(const Column& column) { return column.child && column.type.kind == Kind::Any; }

/// Where only a part of a struct is personal, that part is masked by its own name.
bool needs_mask(const ColumnProfile& column) {
  return column.personal_throughout || (column.personal && !column.has_personal_part);
}

bool is_inside_mask(const ColumnProfile& column, const std::vector<ColumnProfile>& all) {
  return column.parent && (needs_mask(all[*column.parent]) || is_inside_mask(all[*column.parent], all));
}

/// Which of a table's columns are personal by what their names say, or by the keys that are in them.
class NamedPrivacy {
 public:
  explicit NamedPrivacy(const TableProfile& table) : columns_(table.data->columns()) {
    const Masks masks(table.spec.masked);
    Texts names;
    for (const Column& column : columns_) {
      names.push_back(column.name);
      own_.push_back(masks.covers(column.name) || is_personal_name(table.spec.name, column.name));
    }
    parents_ = parents_of(names);
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (has_personal_key(i)) own_[parents_[i].value_or(i)] = true;
    }
  }

  [[nodiscard]] bool is_personal(size_t column) const { return own_[column] || is_inside_personal(column); }

  [[nodiscard]] bool name_may_be_data(size_t column) const {
    if (is_json_key(columns_[column]) && is_inside_personal(column)) return true;
    const std::optional<size_t> parent = parents_[column];
    return holds_email(columns_[column].name) || has_personal_key(column) || (parent && name_may_be_data(*parent));
  }

 private:
  [[nodiscard]] bool is_inside_personal(size_t column) const {
    const std::optional<size_t> parent = parents_[column];
    return parent && is_personal(*parent);
  }

  [[nodiscard]] bool has_personal_key(size_t column) const {
    const std::optional<size_t> parent = parents_[column];
    if (!parent || !columns_[column].child) return false;
    return is_personal_value(std::string_view(columns_[column].name).substr(columns_[*parent].name.size() + 1));
  }

  const std::vector<Column>& columns_;
  std::vector<std::optional<size_t>> parents_;
  std::vector<bool> own_;
};

}  // namespace

std::vector<ColumnProfile> columns_to_profile(const TableProfile& table) {
  const std::vector<Column>& columns = table.data->columns();
  const std::vector<bool> alone = singled_out(columns);
  const NamedPrivacy privacy(table);
  std::vector<ColumnProfile> profiles;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!alone[i] || privacy.name_may_be_data(i)) continue;
    const bool personal = privacy.is_personal(i);
    profiles.push_back({.name = columns[i].name, .position = i, .personal = personal, .personal_throughout = personal});
  }
  link_to_parents(profiles);
  return profiles;
}

void spread_privacy(TableProfile& table) {
  std::vector<ColumnProfile>& columns = table.columns;
  for (ColumnProfile& column : columns) {
    column.hidden |= column.personal;
    for (std::optional<size_t> above = column.parent; above; above = columns[*above].parent) {
      ColumnProfile& ancestor = columns[*above];
      ancestor.has_personal_part |= column.personal;
      ancestor.hidden |= column.personal;
      column.hidden |= ancestor.personal;
    }
  }
  std::vector<ColumnProfile> shown;
  for (const ColumnProfile& column : columns) {
    const bool is_masked_key = is_json_key(table.data->columns()[column.position]) && is_inside_mask(column, columns);
    if (!is_masked_key) shown.push_back(column);
  }
  link_to_parents(shown);
  columns = std::move(shown);
}

Texts fields_to_mask(const TableProfile& table) {
  Texts fields;
  for (const ColumnProfile& column : table.columns) {
    if (needs_mask(column) && !is_inside_mask(column, table.columns)) fields.push_back(column.name);
  }
  // A masked name that several columns share has no profile.
  const Masks listed(fields);
  for (const std::string& mask : table.spec.masked) {
    if (!listed.covers(mask) && !matching_columns(table.data->columns(), mask).empty()) fields.push_back(mask);
  }
  return fields;
}

Texts masks_in_force(const TableProfile& table) {
  Texts masked = fields_to_mask(table);
  masked.insert(masked.end(), table.spec.masked.begin(), table.spec.masked.end());
  return masked;
}

void require_masks_to_match(const std::vector<TableProfile>& tables, const Texts& masks) {
  for (const std::string& mask : masks) {
    const auto has_it = [&](const TableProfile& table) {
      return !matching_columns(table.data->columns(), mask).empty();
    };
    if (std::ranges::none_of(tables, has_it))
      fail("the mask {} matches no column; if the data has no header, name its columns with --header", quote(mask));
  }
}

}  // namespace sluice
