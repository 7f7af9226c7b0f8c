#include "init/keys.h"

#include <algorithm>
#include <set>

namespace sluice {
namespace {

using Columns = std::vector<const ColumnProfile*>;

/// Whether a column such as `customer_id` is named after the table.
bool names_table(const ColumnProfile& column, const std::string& table) {
  constexpr std::string_view kCustomers = "user users customer customers client clients member members";
  const std::vector<std::string> words = words_of(column.name);
  if (words.size() < 2) return false;
  const std::string& thing = words[words.size() - 2];
  const std::vector<std::string> table_words = words_of(table);
  const auto last = std::find_if(table_words.rbegin(), table_words.rend(), [](const std::string& word) {
    return !is_digit(word[0]) && !has_word(word, "raw data export");
  });
  if (last == table_words.rend()) return false;
  return has_word(*last, format("{0} {0}s {0}es {1}ies", thing, thing.substr(0, thing.size() - 1))) ||
         (has_word(thing, kCustomers) && has_word(*last, kCustomers));
}

bool is_own_identifier(const ColumnProfile& column, const TableProfile& table) {
  return is_identifier(column) && (words_of(column.name).size() == 1 ? has_word(column.name, "id uuid guid pk key")
                                                                     : names_table(column, table.spec.name));
}

/// What rows of other tables usually belong to. In its own table, such a column is found by the table's name.
bool points_elsewhere(const ColumnProfile& column) {
  return has_word(
      column.name,
      "user customer client member account product store merchant seller vendor supplier owner parent device");
}

bool is_filled(const ColumnProfile& column) { return column.missing == 0 && column.empty_strings == 0; }
bool is_unique(const ColumnProfile& column, const TableProfile& table) {
  return is_filled(column) && column.distinct == table.rows && table.rows > 0;
}

/// A column that is unique is not always a key: in few rows, or with very many possible values, that is luck.
void choose_single_key(const TableProfile& table, Keys& keys) {
  for (const ColumnProfile& column : table.columns) {
    const uint64_t repeats = column.repeats;
    if (!keys.grain.empty() || !is_own_identifier(column, table) || (repeats + column.missing) * 20 > table.rows)
      continue;
    keys.grain = {column.name};
    keys.repeats = repeats + std::max<uint64_t>(column.missing, 1) - 1;
  }
  for (const ColumnProfile& column : table.columns) {
    const bool first = &column == table.columns.data();
    const bool code =
        column.kind == Kind::Text && column.code_like && !column.personal && !has_word(column.name, "name title");
    const bool counter = column.kind == Kind::Integer && !is_amount(column) &&
                         column.greatest.exact - column.least.exact + 1 == table.rows;
    const bool leads =
        first && (is_identifier(column) || ((code || counter || column.kind == Kind::Date) && table.rows >= 20));
    if (!is_unique(column, table) || keys.grain == std::vector{column.name}) continue;
    const bool proven =
        is_identifier(column)
            ? table.rows >= 1000
            : code && table.rows >= 100 && has_word(column.name, "txn transaction reference serial token hash");
    if (keys.grain.empty() && (leads || proven) && !points_elsewhere(column)) {
      keys.grain = {column.name};
    } else if (column.kind == Kind::Text && column.code_like &&
               (has_word(column.name, "email uuid guid sku code slug") || table.rows >= 1000)) {
      keys.others.push_back({column.name});
    }
  }
}

void combinations(const Columns& from, size_t start, size_t size, Columns& chosen, std::vector<Columns>& out) {
  if (chosen.size() == size) return out.push_back(chosen);
  for (size_t i = start; i < from.size(); ++i) {
    chosen.push_back(from[i]);
    combinations(from, i + 1, size, chosen, out);
    chosen.pop_back();
  }
}

double possible_keys(const Columns& columns) {
  double product = 1;
  for (const ColumnProfile* column : columns) product *= static_cast<double>(column->distinct);
  return product;
}

void choose_composite_key(const TableProfile& table, Keys& keys, const Resources& resources) {
  constexpr size_t kMostParts = 10;
  constexpr size_t kMostTries = 12;
  Columns parts;
  for (const ColumnProfile& column : table.columns) {
    const bool fits = is_moment(column.kind) || (column.kind == Kind::Integer && !is_amount(column)) ||
                      (column.kind == Kind::Text && (column.code_like || column.distinct <= 50));
    if (fits && is_filled(column) && column.distinct > 1 && column.distinct < table.rows && !column.personal)
      parts.push_back(&column);
  }
  const auto anchors = [](const ColumnProfile* column) {
    return is_identifier(*column) || is_moment(column->kind) || has_word(column->name, "year month week day hour");
  };
  if (parts.size() > kMostParts) std::ranges::stable_partition(parts, anchors);
  parts.resize(std::min(parts.size(), kMostParts));
  std::ranges::sort(parts);
  const auto rows = static_cast<double>(table.rows);
  for (size_t size = 2; size <= 5 && keys.grain.empty(); ++size) {
    std::vector<Columns> tries;
    Columns chosen;
    combinations(parts, 0, size, chosen, tries);
    // If chance alone would seldom make two rows collide, that none do proves nothing.
    std::erase_if(tries, [&](const Columns& key) {
      return possible_keys(key) < rows || rows * rows / 2 < possible_keys(key) * std::min(3.0, rows / 4) ||
             std::ranges::none_of(key, anchors);
    });
    std::ranges::stable_sort(tries, {}, possible_keys);
    tries.resize(std::min(tries.size(), kMostTries));
    // The first of those that hold is chosen, and one with an identifier in it is the likelier.
    std::ranges::stable_partition(tries, [](const Columns& key) {
      return std::ranges::any_of(key, [](const ColumnProfile* part) { return has_word(part->name, "id key"); });
    });
    Plan plan{{{table.spec.name, table.data.get()}}};
    std::vector<std::vector<std::string>> names;
    for (const Columns& key : tries) {
      std::ranges::transform(key, std::back_inserter(names.emplace_back()), &ColumnProfile::name);
      table.plan_measure(plan, {Uniqueness{columns_of(names.back())}});
    }
    const ScanMetrics measurements = measure_all(plan, resources);
    for (size_t i = 0; i < names.size(); ++i) {
      if (measurements.measures[i].failed == 0)
        (keys.grain.empty() ? keys.grain : keys.others.emplace_back()) = names[i];
    }
  }
}

Measure lookup_of(const TableProfile& child, const ColumnProfile& field, const TableProfile& parent,
                  const ColumnProfile& key) {
  Measure measure{Lookup{.keys = {column(field.name)}, .other_table = 1}};
  bind_expressions(measure, *child.binder);
  auto& lookup = std::get<Lookup>(measure.kind);
  lookup.other_keys = {parent.binder->bind(column(key.name))};
  unify_keys(lookup.keys[0], *child.binder, lookup.other_keys[0], *parent.binder);
  return measure;
}

void find_links(const TableProfile& child, Keys& keys, const TableProfile& parent, const Keys& parent_keys,
                const Resources& resources) {
  if (parent_keys.grain.size() != 1) return;
  const ColumnProfile& key = *std::ranges::find(parent.columns, parent_keys.grain[0], &ColumnProfile::name);
  if (key.may_be_nested) return;
  Plan plan{{{child.spec.name, child.data.get()}, {parent.spec.name, parent.data.get()}}};
  Columns candidates;
  for (const ColumnProfile& field : child.columns) {
    if (field.kind != key.kind || field.may_be_nested || field.distinct == 0 || field.distinct > key.distinct ||
        is_own_identifier(field, child))
      continue;
    // Small integers are found in almost any other table's keys, so they need the name to agree too.
    const bool named = (is_identifier(field) && names_table(field, parent.spec.name)) ||
                       (fold(field.name) == fold(key.name) && keys.grain != std::vector{field.name});
    const bool distinctive = field.kind == Kind::Text && keys.grain != std::vector{field.name};
    if (!named && !distinctive) continue;
    candidates.push_back(&field);
    plan.measures.push_back(lookup_of(child, field, parent, key));
  }
  if (candidates.empty()) return;
  const ScanMetrics measurements = measure_all(plan, resources);
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (measurements.measures[i].failed == 0) keys.links.push_back({candidates[i]->name, parent.spec.name, key.name});
  }
}

}  // namespace

bool is_identifier(const ColumnProfile& column) {
  const std::vector<std::string> words = words_of(column.name);
  return !words.empty() && has_word(words.back(), "id uuid guid key pk sk sku code no nr num number ref") &&
         (column.kind == Kind::Integer || column.kind == Kind::Text);
}

bool is_amount(const ColumnProfile& column) {
  return is_number(column.kind) && !is_identifier(column) && !has_word(column.name, "net delta change diff balance") &&
         has_word(column.name,
                  "amount total price cost fee tax revenue quantity qty count units weight mass length height width "
                  "depth size age duration distance speed");
}

std::vector<Keys> find_keys(std::vector<TableProfile>& tables, const Resources& resources) {
  std::vector<Keys> keys(tables.size());
  for (size_t i = 0; i < tables.size(); ++i) choose_single_key(tables[i], keys[i]);
  for (size_t i = 0; i < tables.size(); ++i) {
    for (size_t other = 0; other < tables.size(); ++other) {
      if (other != i) find_links(tables[i], keys[i], tables[other], keys[other], resources);
    }
  }
  for (size_t i = 0; i < tables.size(); ++i) {
    // A foreign key is unique only until some parent has a second child.
    std::set<std::vector<std::string>> foreign;
    for (const Keys::Link& link : keys[i].links) foreign.insert({link.field});
    std::erase_if(keys[i].others, [&](const std::vector<std::string>& key) { return foreign.contains(key); });
    if (foreign.contains(keys[i].grain)) keys[i].grain.clear();
    if (keys[i].grain.empty()) choose_composite_key(tables[i], keys[i], resources);
  }
  return keys;
}

}  // namespace sluice
