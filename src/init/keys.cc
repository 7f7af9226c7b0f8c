#include "init/keys.h"

#include <algorithm>
#include <set>

#include "init/words.h"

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
  if (!is_identifier(column)) return false;
  if (words_of(column.name).size() == 1) return has_word(column.name, "id uuid guid pk key");
  return names_table(column, table.spec.name);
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

bool is_grain(const ColumnProfile& column, const Keys& keys) { return keys.grain == std::vector{column.name}; }

/// A column that is named as the table's own id is its key even if up to one row in twenty is at fault.
bool is_key_by_name(const ColumnProfile& column, const TableProfile& table) {
  const uint64_t faulty_rows = column.repeats + column.missing;
  return is_own_identifier(column, table) && faulty_rows * 20 <= table.rows;
}

/// The rows with no value are copies of each other too.
uint64_t copies_in(const ColumnProfile& column) {
  const uint64_t copies_of_missing = column.missing > 0 ? column.missing - 1 : 0;
  return column.repeats + copies_of_missing;
}

bool is_code(const ColumnProfile& column) {
  return column.kind == Kind::Text && column.code_like && !column.personal && !has_word(column.name, "name title");
}

/// Whether it has as many numbers from its least to its greatest as there are rows.
bool is_counter(const ColumnProfile& column, const TableProfile& table) {
  return column.kind == Kind::Integer && !is_amount(column) &&
         column.greatest.exact - column.least.exact + 1 == table.rows;
}

// A column that is unique is not always a key: in few rows, or with very many possible values, that is luck. These
// three weigh what else speaks for one.

/// Tables tend to start with their key.
bool is_key_by_position(const ColumnProfile& column, const TableProfile& table) {
  if (&column != &table.columns.front()) return false;
  if (is_identifier(column)) return true;
  return table.rows >= 20 && (is_code(column) || is_counter(column, table) || column.kind == Kind::Date);
}

bool is_key_by_size(const ColumnProfile& column, const TableProfile& table) {
  if (is_identifier(column)) return table.rows >= 1000;
  return table.rows >= 100 && is_code(column) && has_word(column.name, "txn transaction reference serial token hash");
}

bool may_be_second_key(const ColumnProfile& column, const TableProfile& table) {
  if (column.kind != Kind::Text || !column.code_like) return false;
  return has_word(column.name, "email uuid guid sku code slug") || table.rows >= 1000;
}

void choose_single_key(const TableProfile& table, Keys& keys) {
  const auto named =
      std::ranges::find_if(table.columns, [&](const ColumnProfile& column) { return is_key_by_name(column, table); });
  if (named != table.columns.end()) {
    keys.grain = {named->name};
    keys.repeats = copies_in(*named);
  }
  for (const ColumnProfile& column : table.columns) {
    if (!is_unique(column, table) || is_grain(column, keys)) continue;
    const bool is_likely_key = is_key_by_position(column, table) || is_key_by_size(column, table);
    if (keys.grain.empty() && is_likely_key && !points_elsewhere(column)) {
      keys.grain = {column.name};
    } else if (may_be_second_key(column, table)) {
      keys.others.push_back({column.name});
    }
  }
}

/// Adds to `out` each way to fill `chosen` up to `size` with the columns from `start` on.
void combinations(const Columns& from, size_t start, size_t size, Columns& chosen, std::vector<Columns>& out) {
  if (chosen.size() == size) {
    out.push_back(chosen);
    return;
  }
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

/// Whether it says of what or of when a row is, as some part of a composite key must.
bool is_anchor(const ColumnProfile* column) {
  return is_identifier(*column) || is_moment(column->kind) || has_word(column->name, "year month week day hour");
}

bool may_be_part_of_key(const ColumnProfile& column, const TableProfile& table) {
  const bool is_number_of_something = column.kind == Kind::Integer && !is_amount(column);
  const bool is_label = column.kind == Kind::Text && (column.code_like || column.distinct <= 50);
  const bool divides_rows = column.distinct > 1 && column.distinct < table.rows;
  return (is_moment(column.kind) || is_number_of_something || is_label) && is_filled(column) && divides_rows &&
         !column.personal;
}

/// In the order of the table.
Columns parts_to_try(const TableProfile& table) {
  constexpr size_t kMostParts = 10;
  Columns parts;
  for (const ColumnProfile& column : table.columns) {
    if (may_be_part_of_key(column, table)) parts.push_back(&column);
  }
  if (parts.size() > kMostParts) {
    std::ranges::stable_partition(parts, is_anchor);
    parts.resize(kMostParts);
    std::ranges::sort(parts);
  }
  return parts;
}

bool is_worth_trying(const Columns& key, const TableProfile& table) {
  const auto rows = static_cast<double>(table.rows);
  const bool can_be_unique = possible_keys(key) >= rows;
  // If chance alone would seldom make two rows collide, that none do proves nothing.
  const double pairs_of_rows = rows * rows / 2;
  const double collisions_wanted = std::min(3.0, rows / 4);
  const bool would_collide_by_chance = pairs_of_rows >= possible_keys(key) * collisions_wanted;
  return can_be_unique && would_collide_by_chance && std::ranges::any_of(key, is_anchor);
}

/// The likeliest first: those with an identifier in them, and then those with the fewest possible values.
std::vector<Columns> keys_to_try(const Columns& parts, size_t size, const TableProfile& table) {
  constexpr size_t kMostTries = 12;
  std::vector<Columns> tries;
  Columns chosen;
  combinations(parts, 0, size, chosen, tries);
  std::erase_if(tries, [&](const Columns& key) { return !is_worth_trying(key, table); });
  std::ranges::stable_sort(tries, {}, possible_keys);
  tries.resize(std::min(tries.size(), kMostTries));
  std::ranges::stable_partition(tries, [](const Columns& key) {
    return std::ranges::any_of(key, [](const ColumnProfile* part) { return has_word(part->name, "id key"); });
  });
  return tries;
}

std::vector<std::string> names_of(const Columns& columns) {
  std::vector<std::string> names;
  for (const ColumnProfile* column : columns) names.push_back(column->name);
  return names;
}

void choose_composite_key(const TableProfile& table, Keys& keys, const Resources& resources) {
  constexpr size_t kLongestKey = 5;
  const Columns parts = parts_to_try(table);
  for (size_t size = 2; size <= kLongestKey && keys.grain.empty(); ++size) {
    const std::vector<Columns> tries = keys_to_try(parts, size, table);
    Plan plan{{{table.spec.name, table.data.get()}}};
    for (const Columns& key : tries) table.plan_measure(plan, {Uniqueness{columns_of(names_of(key))}});
    const ScanMetrics metrics = measure_all(plan, resources);
    for (size_t i = 0; i < tries.size(); ++i) {
      if (metrics.measures[i].failed > 0) continue;
      if (keys.grain.empty()) {
        keys.grain = names_of(tries[i]);
      } else {
        keys.others.push_back(names_of(tries[i]));
      }
    }
  }
}

Measure lookup_of(const TableProfile& child, const ColumnProfile& field, const TableProfile& parent,
                  const ColumnProfile& key) {
  Measure measure{Lookup{.keys = {column(field.name)}, .other = {.position = 1}}};
  bind_expressions(measure, *child.binder);
  auto& lookup = std::get<Lookup>(measure.kind);
  lookup.other.keys = {parent.binder->bind(column(key.name))};
  unify_keys(lookup.keys[0], *child.binder, lookup.other.keys[0], *parent.binder);
  return measure;
}

bool could_refer_to(const ColumnProfile& field, const ColumnProfile& key) {
  return field.kind == key.kind && !field.may_be_nested && field.distinct > 0 && field.distinct <= key.distinct;
}

void find_links(const TableProfile& child, Keys& keys, const TableProfile& parent, const Keys& parent_keys,
                const Resources& resources) {
  if (parent_keys.grain.size() != 1) return;
  const ColumnProfile& key = *std::ranges::find(parent.columns, parent_keys.grain[0], &ColumnProfile::name);
  if (key.may_be_nested) return;
  Plan plan{{{child.spec.name, child.data.get()}, {parent.spec.name, parent.data.get()}}};
  Columns candidates;
  for (const ColumnProfile& field : child.columns) {
    if (!could_refer_to(field, key) || is_own_identifier(field, child)) continue;
    const bool is_named_after_table = is_identifier(field) && names_table(field, parent.spec.name);
    // Small integers are found in almost any other table's keys, so they need the name to agree too.
    const bool is_like_key = field.kind == Kind::Text || fold(field.name) == fold(key.name);
    const bool is_likely_link = is_named_after_table || (is_like_key && !is_grain(field, keys));
    if (!is_likely_link) continue;
    candidates.push_back(&field);
    plan.measures.push_back(lookup_of(child, field, parent, key));
  }
  if (candidates.empty()) return;
  const ScanMetrics metrics = measure_all(plan, resources);
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (metrics.measures[i].failed > 0) continue;
    keys.links.push_back({candidates[i]->name, parent.spec.name, key.name, parent.dated ? parent.dated->variable : ""});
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
