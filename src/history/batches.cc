#include "history/batches.h"

#include <algorithm>

#include "base/fail.h"
#include "base/list_of.h"
#include "base/text.h"
#include "history/refusal.h"
#include "history/timeline.h"
#include "value/batch_name.h"

namespace sluice::history {
namespace {

using BatchState = BatchStanding::State;

constexpr std::string_view kSelectBatches = R"(
  SELECT b.name, b.scan, t.row_count, t.failed_checks, t.gate_open, t.outcome, fingerprint, is_absent, publication,
    published_fingerprint, published_files, published_rows, output, skipped_by, reason
  FROM batches b LEFT JOIN scanned_tables t ON t.lineage = b.lineage AND t.scan = b.scan WHERE b.lineage = ?1)";

BatchState state_of_last_scan(const KnownBatch& batch, Outcome outcome) {
  if (outcome == Outcome::Error) return BatchState::Error;
  if (batch.was_absent) return BatchState::Absent;
  if (!batch.gate_was_open) return BatchState::Failed;
  const Publication& publication = batch.publication;
  if (publication.stage == Publication::Stage::Begun) return BatchState::Error;
  const bool is_published =
      publication.stage == Publication::Stage::Done && publication.fingerprint == batch.fingerprint;
  return is_published ? BatchState::Published : BatchState::Passed;
}

KnownBatch batch_in(const Row& row) {
  KnownBatch batch{.standing = {.batch = row.text(0),
                                .scan = row.number_if_any(1),
                                .failed_checks = row.number(3),
                                .skipped_by = row.text(13),
                                .reason = row.text(14)},
                   .fingerprint = row.text(6),
                   .gate_was_open = row.truth(4),
                   .was_absent = row.truth(7),
                   .publication = {.stage = static_cast<Publication::Stage>(row.number(8)),
                                   .fingerprint = row.text(9),
                                   .rows = static_cast<uint64_t>(row.number(11)),
                                   .output = row.text(12)}};
  if (!batch.was_absent) batch.standing.rows = row.number_if_any(2);
  if (!row.text(10).empty()) batch.publication.files = split(row.text(10), ' ');
  const bool is_skipped = row.text_if_any(14).has_value();
  batch.standing.state =
      is_skipped ? BatchState::Skipped : state_of_last_scan(batch, static_cast<Outcome>(row.number(5)));
  return batch;
}

void add_batch_if_new(const Database& database, int64_t lineage, const std::string& name) {
  database("INSERT INTO batches (lineage, place, name) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING", lineage,
           place_of_batch(name), name);
}

Lineage lineage_with_batches(const Database& database, const Scope& scope) {
  std::vector<Lineage> found;
  std::vector<std::string> names;
  for (const Lineage& lineage : lineages_of_suites(database, scope)) {
    if (!database.first_row("SELECT 1 FROM batches WHERE lineage = ?1 LIMIT 1", lineage.id)) continue;
    names.push_back(lineage.name);
    if (scope.table.empty() || lineage.name == scope.table) found.push_back(lineage);
  }
  if (found.size() == 1) return found[0];
  if (names.empty()) refuse("table", format("{} has no scan of a batch; run `sluice check` first", database.name()));
  if (found.empty())
    refuse("table", format("no table named {} has batches{}", quote(scope.table), did_you_mean(scope.table, names)));
  refuse("table",
         format("several tables have batches ({}); name one, with its --suite if need be", list_of(names, 10)));
}

/// One that has never been scanned may be skipped ahead of time, but a name of another form is a slip.
void require_like_the_others(const std::string& name, const std::vector<KnownBatch>& known) {
  const std::optional<int64_t> start = batch_named(name).start;
  const auto is_like_it = [&](const KnownBatch& other) {
    const std::string& its_name = other.standing.batch;
    return its_name == name || (start && batch_named(its_name).start && name_like(its_name, *start) == name);
  };
  if (std::ranges::any_of(known, is_like_it)) return;
  refuse("batch", format("no batch {} has been scanned; the batches run from {} to {}", quote(name),
                         known.front().standing.batch, known.back().standing.batch));
}

std::vector<std::string> batches_to_skip(const BatchRange& range, const std::vector<KnownBatch>& known) {
  if (range.is_one) {
    require_like_the_others(range.first, known);
    return {range.first};
  }
  std::vector<std::string> names;
  for (const KnownBatch& each : known) {
    const BatchState state = each.standing.state;
    const bool has_failed = state == BatchState::Failed || state == BatchState::Error || state == BatchState::Absent;
    if (has_failed && range.has(each.standing.batch)) names.push_back(each.standing.batch);
  }
  if (names.empty()) refuse("batch", "no batch in that range failed in its last scan, so there is none to skip");
  return names;
}

void retire_batch(const Database& database, int64_t lineage, const std::string& name, const std::string& reason,
                  const Present& present) {
  add_batch_if_new(database, lineage, name);
  database("UPDATE batches SET skipped_by = ?3, reason = ?4 WHERE lineage = ?1 AND place = ?2", lineage,
           place_of_batch(name), present.user, reason);
  database("DELETE FROM troubles WHERE lineage = ?1 AND batch = ?2", lineage, name);
  const AnomalyEvent discarding{.kind = AnomalyEvent::Kind::Triaged,
                                .status = AnomalyStatus::Discarded,
                                .comment = "its batch was skipped: " + reason};
  for (const Row& anomaly : database(R"(
      SELECT id FROM anomalies WHERE lineage = ?1 AND batch = ?2 AND is_live = 1 AND status IN ('active', 'acknowledged'))",
                                     lineage, name))
    add_event(database, anomaly.number(0), discarding, present);
}

}  // namespace

std::vector<KnownBatch> batches_of(const Database& database, int64_t lineage) {
  std::vector<KnownBatch> batches;
  for (const Row& row : database(format("{} ORDER BY place", kSelectBatches), lineage))
    batches.push_back(batch_in(row));
  return batches;
}

std::optional<KnownBatch> find_batch(const Database& database, int64_t lineage, const std::string& name) {
  const std::optional<Row> row =
      database.first_row(format("{} AND place = ?2", kSelectBatches), lineage, place_of_batch(name));
  if (!row) return std::nullopt;
  return batch_in(*row);
}

std::vector<BatchStanding> list_batches(const Database& database, const Scope& scope) {
  std::vector<BatchStanding> all;
  for (const Lineage& lineage : lineages_of_tables(database, scope)) {
    for (KnownBatch& batch : batches_of(database, lineage.id))
      all.emplace_back(std::move(batch.standing)).table = lineage.name;
  }
  // A name that is mistyped must not look like a table with nothing wrong.
  if (all.empty() && !scope.table.empty()) lineage_with_batches(database, scope);
  return all;
}

void note_scan_of_batch(const Database& database, int64_t lineage, int64_t scan, const TableScan& table,
                        bool gate_open) {
  const std::string place = place_of_batch(table.batch);
  add_batch_if_new(database, lineage, table.batch);
  database("UPDATE batches SET scan = ?3, fingerprint = ?4, is_absent = ?5 WHERE lineage = ?1 AND place = ?2", lineage,
           place, scan, table.fingerprint, table.is_absent);
  if (gate_open && !table.is_absent)
    database("UPDATE batches SET skipped_by = NULL, reason = NULL WHERE lineage = ?1 AND place = ?2", lineage, place);
}

void store_publication(const Database& database, int64_t lineage, const std::string& name,
                       const Publication& publication) {
  add_batch_if_new(database, lineage, name);
  database(
      R"(UPDATE batches SET publication = ?3, published_fingerprint = ?4, published_files = ?5, published_rows = ?6,
                output = ?7 WHERE lineage = ?1 AND place = ?2)",
      lineage, place_of_batch(name), publication.stage, publication.fingerprint, join(publication.files, " "),
      publication.rows, publication.output);
}

void reopen_held_for_keys(const Database& database, int64_t lineage) {
  database(R"(
    UPDATE batches SET published_fingerprint = '' WHERE lineage = ?1 AND EXISTS (
      SELECT 1 FROM checks c WHERE c.lineage = ?1 AND c.scan = batches.scan AND rule = 'unique' AND status = 'quarantined'))",
           lineage);
}

void replace_fingerprint(const Database& database, int64_t lineage, const std::string& name, const std::string& before,
                         const std::string& after) {
  for (const char* column : {"fingerprint", "published_fingerprint"}) {
    database(format("UPDATE batches SET {0} = ?4 WHERE lineage = ?1 AND place = ?2 AND {0} = ?3", column), lineage,
             place_of_batch(name), before, after);
  }
}

std::vector<BatchStanding> skip_batches(const Database& database, const Scope& scope, const std::string& batch,
                                        const std::string& reason, const Present& present) {
  if (batch.empty()) refuse("batch", "say which batch to skip: give --batch NAME");
  if (trim_unicode(reason).empty()) refuse("reason", "skipping a batch needs a reason: give --reason TEXT");
  const Lineage lineage = lineage_with_batches(database, scope);
  const BatchRange range = blaming("batch", [&] { return BatchRange::from(escape_bad_bytes(batch)); });
  std::vector<BatchStanding> skipped;
  for (const std::string& name : batches_to_skip(range, batches_of(database, lineage.id))) {
    retire_batch(database, lineage.id, name, escape_bad_bytes(reason), present);
    skipped.emplace_back(find_batch(database, lineage.id, name).value().standing).table = lineage.name;
  }
  return skipped;
}

}  // namespace sluice::history
