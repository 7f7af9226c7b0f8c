#include "history/results.h"

#include <algorithm>

#include "base/digest.h"
#include "base/fail.h"
#include "base/text.h"
#include "history/keeping.h"
#include "history/redact.h"
#include "history/result_cache.h"
#include "history/scans.h"
#include "history/trends.h"
#include "result/json.h"
#include "result/scan_number.h"

namespace sluice::history {
namespace {

constexpr std::string_view kNotKept = "version 1 of the history did not keep the details";

/// From the counts, which are all that version 1 has.
Result result_from_counts(const Database& database, const ScannedTable& scanned) {
  Result result{.success = scanned.gate_open, .scan = {.id = scanned.scan, .suite = scanned.lineage.key.suite}};
  for (const Row& row : database("SELECT started_at FROM scans WHERE id = ?1", scanned.scan))
    result.scan.started_at = row.text(0);
  TableResult table{
      .name = scanned.name, .rows = scanned.rows, .checks = counted_checks(database, scanned.lineage.id, scanned.scan)};
  if (!scanned.was_read) table.error = format("{} could not be read; {}", scanned.name, kNotKept);
  for (CheckResult& check : table.checks) {
    if (check.status == Status::Error) {
      check.error = scanned.was_read ? format("{} could not run; {}", check.name, kNotKept) : table.error;
    } else if (!check.success) {
      check.message = check.failed_rows ? format("{} of {} asserted records failed", *check.failed_rows,
                                                 check.asserted_rows.value_or(0))
                                        : format("it failed; {}", kNotKept);
    }
  }
  result.tables.push_back(std::move(table));
  return result;
}

template <typename Item>
void append(std::vector<Item>& to, std::vector<Item>& more) {
  std::ranges::move(more, std::back_inserter(to));
}

/// Runs that were given one number are one scan.
void merge(Result& whole, Result part) {
  whole.success = whole.success && part.success;
  if (whole.error.empty()) whole.error = part.error;
  append(whole.tables, part.tables);
  append(whole.written, part.written);
  append(whole.warnings, part.warnings);
}

/// A few at a time, since there may be gigabytes.
void hide_in(const Database& database, std::string_view table, int64_t lineage, const MaskedFields& masks) {
  const std::string select =
      format("SELECT scan, json FROM {} WHERE lineage = ?1 AND scan > ?2 ORDER BY scan LIMIT 100", table);
  const std::string update = format("UPDATE {} SET json = ?3, digest = ?4 WHERE lineage = ?1 AND scan = ?2", table);
  for (std::vector<Row> rows = database(select, lineage, -1); !rows.empty();
       rows = database(select, lineage, rows.back().number(0))) {
    for (const Row& row : rows) {
      const std::string before = row.text(1);
      const Result hidden = with_masks(read_result(before), masks);
      const std::string after = write_result(hidden, JsonForm::Whole);
      if (after == before) continue;
      database(update, lineage, row.number(0), after, stable_digest(after));
      hide_in_trends(database, lineage, row.number(0), hidden);
    }
  }
}

/// From `results` or `kept_rows`, which has it with this digest.
std::shared_ptr<const Result> parsed_result(const Database& database, std::string_view table, int64_t lineage,
                                            int64_t scan, const std::string& digest, ResultCache* cache) {
  const std::string key = format("{} {} {}", lineage, scan, digest);
  if (std::shared_ptr<const Result> known = cache != nullptr ? cache->find(key) : nullptr) return known;
  const std::string json =
      database(format("SELECT json FROM {} WHERE lineage = ?1 AND scan = ?2", table), lineage, scan).at(0).text(0);
  auto result = std::make_shared<const Result>(read_result(json));
  if (cache != nullptr) cache->add(key, result, json.size());
  return result;
}

}  // namespace

std::optional<std::string> store_result(const Database& database, const Lineage& lineage, int64_t scan,
                                        const Result& result, const Keeping& keeping, const Present& present) {
  const std::string plain = write_result(without_cells(result), JsonForm::Whole);
  database(
      "INSERT INTO results VALUES (?1, ?2, ?3, ?4) ON CONFLICT (lineage, scan) DO UPDATE SET digest = ?3, json = ?4",
      lineage.id, scan, stable_digest(plain), plain);
  if (lineage.keep_seconds == 0) return std::nullopt;
  database("DELETE FROM kept_rows WHERE lineage = ?1 AND scan = ?2", lineage.id, scan);
  if (keeping.seconds == 0) return std::nullopt;
  const std::string whole = write_result(result, JsonForm::Whole);
  if (whole == plain) return std::nullopt;
  if (const std::optional<std::string> problem = database.connection().make_private())
    return format("no rows are kept, since {} cannot be made readable by its owner alone: {}", database.name(),
                  *problem);
  const Deadline end(present, keeping.seconds);
  database("INSERT INTO kept_rows VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)", lineage.id, scan, keeping.seconds,
           keeping.by_service, end.at, end.by_clock, stable_digest(whole), whole);
  return std::nullopt;
}

std::shared_ptr<const Result> shared_result(const Database& database, const Lineage& lineage, int64_t scan,
                                            const Reader& reader) {
  const std::optional<Row> digests =
      database.first_row(R"(
    SELECT digest,
      (SELECT digest FROM kept_rows WHERE lineage = ?1 AND scan = ?2 AND ends_at > ?3 AND ends_by_clock > ?4)
    FROM results WHERE lineage = ?1 AND scan = ?2)",
                         lineage.id, scan, reader.present.named_time, reader.present.clock);
  if (!digests) return nullptr;
  const std::optional<MaskedFields> masks = reader.masks_of(lineage);
  const bool has_cells = masks && digests->text_if_any(1);
  std::shared_ptr<const Result> result = parsed_result(database, has_cells ? "kept_rows" : "results", lineage.id, scan,
                                                       digests->text(has_cells ? 1 : 0), reader.cache);
  const MaskedFields added = masks.value_or(MaskedFields()).beyond(lineage.masks);
  return added.empty() ? result : std::make_shared<const Result>(with_masks(*result, added));
}

std::optional<Result> stored_result(const Database& database, const Lineage& lineage, int64_t scan,
                                    const Reader& reader) {
  const std::shared_ptr<const Result> result = shared_result(database, lineage, scan, reader);
  if (!result) return std::nullopt;
  return *result;
}

Result result_of_scan(const Database& database, int64_t scan, const Scope& scope, const Reader& reader) {
  require_scan(database, scan);
  std::optional<Result> whole;
  for (const ScannedTable& scanned : tables_of_scan(database, scan, scope)) {
    std::optional<Result> stored = stored_result(database, scanned.lineage, scan, reader);
    Result part = stored ? std::move(*stored) : result_from_counts(database, scanned);
    // The whole has the gates of only the tables in the scope.
    if (part.error.empty() && !part.tables.empty()) part.success = part.tables[0].success.value_or(part.success);
    for (TableResult& table : part.tables) {
      add_trends(database, scanned.lineage, scans_before(database, scanned.lineage.id, scan, scanned.batch),
                 reader.masks_of(scanned.lineage).value_or(MaskedFields()), table.checks);
    }
    if (!whole) {
      whole = std::move(part);
      continue;
    }
    // A mask on any of its tables may hide them.
    const auto is_hidden = [](const auto& variable) { return variable.second.kind == Cell::Kind::Masked; };
    if (std::ranges::count_if(part.scan.variables, is_hidden) > std::ranges::count_if(whole->scan.variables, is_hidden))
      whole->scan.variables = part.scan.variables;
    merge(*whole, std::move(part));
  }
  if (!whole) {
    fail("scan #{} has no table{}{}", scan, scope.table.empty() ? "" : " named " + quote(scope.table),
         scope.suite ? " of this suite" : "");
  }
  name_scan_in_anomalies(*whole);
  return std::move(*whole);
}

void hide_in_results(const Database& database, int64_t lineage, const MaskedFields& masks) {
  hide_in(database, "results", lineage, masks);
  hide_in(database, "kept_rows", lineage, masks);
}

bool has_expired_rows(const Database& database, const Present& present) {
  return database.first_row("SELECT 1 FROM kept_rows WHERE ends_by_clock <= ?1 LIMIT 1", present.clock).has_value();
}

void delete_expired_rows(const Database& database, const Present& present) {
  database("DELETE FROM kept_rows WHERE ends_by_clock <= ?1", present.clock);
}

void delete_rows_expired_by_now(const Database& database, int64_t lineage, const Present& present) {
  if (present.named_time == INT64_MIN) return;
  database("DELETE FROM kept_rows WHERE lineage = ?1 AND ends_at <= ?2", lineage, present.named_time);
}

}  // namespace sluice::history
