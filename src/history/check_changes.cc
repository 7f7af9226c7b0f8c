#include "history/check_changes.h"

#include <utility>

#include "plan/masked_uses.h"

namespace sluice::history {
namespace {

using CheckState = CheckChange::State;

std::optional<std::string> part_of_state(const std::optional<CheckState>& state, std::string CheckState::* part) {
  return state ? std::optional(*state.*part) : std::nullopt;
}

std::optional<CheckState> state_in(const Row& row, size_t first_column) {
  if (!row.text_if_any(first_column)) return std::nullopt;
  return CheckState{row.text(first_column), row.text(first_column + 1), row.text(first_column + 2)};
}

void store(const Database& database, const std::string& suite, int64_t id, const CheckChange& change) {
  database("INSERT INTO check_changes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)", id, suite, change.table,
           change.who, change.happened_at, part_of_state(change.before, &CheckState::id),
           part_of_state(change.before, &CheckState::name), part_of_state(change.before, &CheckState::entry),
           part_of_state(change.after, &CheckState::id), part_of_state(change.after, &CheckState::name),
           part_of_state(change.after, &CheckState::entry));
}

std::vector<MaskedUse> uses_in(const CheckSpec& spec, const std::optional<MaskedFields>& masks) {
  if (!masks) return any_use();
  // The other table that a check names may be its own.
  std::vector<std::string> of_any_table = masks->own;
  of_any_table.insert(of_any_table.end(), masks->of_others.begin(), masks->of_others.end());
  const auto masks_of = [&](const std::string& table) { return Masks(table.empty() ? masks->own : of_any_table); };
  try {
    return masked_uses_in(build_check(spec, {}), masks_of);
  } catch (const Error&) {
    return possible_uses_in(spec, of_any_table);
  }
}

void hide_in(std::optional<CheckState>& state, const std::optional<MaskedFields>& masks) {
  if (!state || (masks && masks->empty())) return;
  const CheckSpec spec = read_check(parse_yaml(state->entry, ""));
  std::string entry = write_check(without_masked_values(spec, uses_in(spec, masks)));
  if (entry == write_check(spec)) return;
  state->entry = std::move(entry);
  // A default name lists an expression's columns, and a value in the wrong quotes is taken for one.
  if (spec.arguments.find("name") == nullptr) state->name = spec.rule;
}

}  // namespace

void record_check_change(const Database& database, const std::string& suite, const CheckChange& change) {
  store(database, suite, database.next_id("check_changes"), change);
}

std::vector<CheckChange> check_changes_of(const Database& database, const std::string& suite,
                                          const std::optional<std::string>& table) {
  const std::string query =
      "SELECT id, table_key, who, happened_at, old_id, old_name, old_entry, new_id, new_name, new_entry "
      "FROM check_changes WHERE suite = ?1";
  const std::vector<Row> rows = table ? database(query + " AND table_key = ?2 ORDER BY id DESC", suite, *table)
                                      : database(query + " ORDER BY id DESC", suite);
  std::vector<CheckChange> changes;
  for (const Row& row : rows)
    changes.push_back({row.number(0), row.text(1), row.text(2), row.text(3), state_in(row, 4), state_in(row, 7)});
  return changes;
}

CheckChange with_masks(CheckChange change, const std::optional<MaskedFields>& masks) {
  hide_in(change.before, masks);
  hide_in(change.after, masks);
  return change;
}

void hide_in_check_changes(const Database& database, const std::string& suite, const std::string& table,
                           const MaskedFields& masks) {
  for (const CheckChange& change : check_changes_of(database, suite, table)) {
    database("DELETE FROM check_changes WHERE id = ?1", change.id);
    store(database, suite, change.id, with_masks(change, masks));
  }
}

}  // namespace sluice::history
