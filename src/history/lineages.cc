#include "history/lineages.h"

#include "base/fail.h"
#include "history/baselines.h"
#include "result/json.h"

namespace sluice::history {
namespace {

constexpr std::string_view kSelectLineages =
    "SELECT id, env, suite, table_key, kind, name, masks, other_masks, row_masks, keep_seconds, last_recorded FROM "
    "lineages";

Lineage lineage_in(const Row& row) {
  using Names = std::vector<std::string>;
  return {.id = row.number(0),
          .key = {row.text(1), row.text(2), row.text(3), static_cast<LineageKey::Kind>(row.number(4))},
          .name = row.text(5),
          .masks = {read_part<Names>(row.text(6)), read_part<Names>(row.text(7))},
          .row_masks = read_part<Names>(row.text(8)),
          .keep_seconds = row.number(9),
          .last_recorded = row.number(10)};
}

void identify_checks(const Database& database, int64_t lineage, const std::map<std::string, std::string>& ids_by_name) {
  for (const auto& [name, id] : ids_by_name) {
    database(R"(UPDATE checks SET id = ?3, baseline_key = CASE WHEN observed_count IS NOT NULL THEN ?4 END
                WHERE lineage = ?1 AND name = ?2)",
             lineage, name, id, baseline_key(id));
  }
}

}  // namespace

std::optional<Lineage> find_lineage(const Database& database, const LineageKey& key) {
  const std::optional<Row> row =
      database.first_row(format("{} WHERE env = ?1 AND suite = ?2 AND kind = ?3 AND table_key = ?4", kSelectLineages),
                         key.env, key.suite, key.kind, key.table);
  if (!row) return std::nullopt;
  return lineage_in(*row);
}

Lineage find_or_add_lineage(const Database& database, const LineageKey& key, const std::string& name) {
  if (std::optional<Lineage> known = find_lineage(database, key)) return std::move(*known);
  const int64_t id = database.next_id("lineages");
  database("INSERT INTO lineages (id, env, suite, kind, table_key, name) VALUES (?1, ?2, ?3, ?4, ?5, ?6)", id, key.env,
           key.suite, key.kind, key.table, name);
  return {.id = id, .key = key, .name = name};
}

Lineage lineage_numbered(const Database& database, int64_t id) {
  const std::optional<Row> row = database.first_row(format("{} WHERE id = ?1", kSelectLineages), id);
  if (!row) fail("{} is damaged: it has no table numbered {}", database.name(), id);
  return lineage_in(*row);
}

void update_lineage(const Database& database, const Lineage& lineage) {
  database(
      "UPDATE lineages SET name = ?2, masks = ?3, other_masks = ?4, row_masks = ?5, keep_seconds = ?6 WHERE id = ?1",
      lineage.id, lineage.name, write_part(lineage.masks.own), write_part(lineage.masks.of_others),
      write_part(lineage.row_masks), lineage.keep_seconds);
}

void adopt(const Database& database, const LineageKey& old, const std::map<std::string, std::string>& check_ids_by_name,
           const LineageKey& heir) {
  const std::optional<Lineage> from = find_lineage(database, old);
  if (!from) return;
  const Lineage to = find_or_add_lineage(database, heir, from->name);
  // A scan that the heir has already, under a number that was given by hand, stays where it is.
  constexpr std::string_view kMovable =
      "lineage = ?1 AND scan NOT IN (SELECT scan FROM scanned_tables WHERE lineage = ?2)";
  identify_checks(database, from->id, check_ids_by_name);
  for (const std::string_view table : {"checks", "scanned_tables"})
    database(format("UPDATE {} SET lineage = ?2 WHERE {}", table, kMovable), from->id, to.id);
  database("DELETE FROM lineages WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM scanned_tables WHERE lineage = ?1)",
           from->id);
}

bool Scope::has_suite_of(const Lineage& lineage) const {
  const bool is_old = lineage.key.kind == LineageKey::Kind::FromVersion1;
  return !suite || lineage.key.suite == (is_old ? old_suite : suite);
}

std::vector<Lineage> all_lineages(const Database& database) {
  std::vector<Lineage> all;
  for (const Row& row : database(format("{} ORDER BY id", kSelectLineages))) all.push_back(lineage_in(row));
  return all;
}

std::vector<Lineage> lineages_of_suites(const Database& database, const Scope& scope) {
  std::vector<Lineage> found;
  for (const Row& row : database(format("{} WHERE env = ?1 ORDER BY id", kSelectLineages), scope.env)) {
    Lineage lineage = lineage_in(row);
    if (scope.has_suite_of(lineage)) found.push_back(std::move(lineage));
  }
  return found;
}

std::vector<Lineage> lineages_of_tables(const Database& database, const Scope& scope) {
  std::vector<Lineage> found = lineages_of_suites(database, scope);
  std::erase_if(found, [&](const Lineage& lineage) { return !scope.table.empty() && lineage.name != scope.table; });
  return found;
}

}  // namespace sluice::history
