#include "history/snapshots.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "result/json.h"
#include "value/batch_name.h"

namespace sluice::history {
namespace {

/// A monitor is given the last batches, or for frequent ones, those of some weeks.
constexpr int64_t kUsualMemory = 120;
constexpr int64_t kLongestMemory = 1400;
constexpr int64_t kSecondsRemembered = int64_t{8} * 7 * 86'400;

/// Full scans, dated batches and other batches are three series, and each has a letter.
std::string text_of_place(const SeriesPlace& place) {
  if (!place.batch.empty()) return (place.wall_time ? "d" : "n") + place_of_batch(place.batch);
  constexpr int64_t kSecondsBefore1970 = 100'000'000'000;
  return format("s{:012}{:019}", place.wall_time.value_or(0) + kSecondsBefore1970, place.scan.value_or(INT64_MAX));
}

monitor::Lesson lesson_in(bool is_accepted, bool is_invalid) {
  if (is_accepted) return monitor::Lesson::Accepted;
  return is_invalid ? monitor::Lesson::Normal : monitor::Lesson::None;
}

std::optional<int64_t> shape_anomaly_of(const CheckResult& check, const TableResult& table) {
  for (const Anomaly& anomaly : table.anomalies) {
    if (anomaly.type == Anomaly::Type::Shape && anomaly.failed_checks.at(0).check == check.name) return anomaly.id;
  }
  return std::nullopt;
}

/// A service may scan the same data many times.
bool repeats_last_snapshot(const Database& database, int64_t lineage, const Snapshot& snapshot,
                           const TableScan& table) {
  if (!table.by_service || !table.batch.empty() || !table.bytes) return false;
  const std::optional<Row> last = database.first_row(R"(
    SELECT digest, (SELECT bytes FROM scanned_tables t WHERE t.lineage = ?1 AND t.scan = s.scan) FROM snapshots s
    WHERE lineage = ?1 AND subject = ?2 ORDER BY place DESC LIMIT 1)",
                                                     lineage, snapshot.subject);
  return last && last->text(0) == snapshot.digest && last->values[1] == sql_value(table.bytes);
}

}  // namespace

WatchedPast watched_before(const Database& database, int64_t lineage, const std::string& subject,
                           const SeriesPlace& place) {
  constexpr std::string_view kEarlier = "lineage = ?1 AND subject = ?2 AND place > ?3 AND place < ?4 AND scan <> ?5";
  const std::string own = text_of_place(place);
  const auto of_earlier = [&](const std::string& sql, const auto&... more) {
    return database(sql, lineage, subject, own.substr(0, 1), own, place.scan.value_or(-1), more...);
  };
  const int64_t recent =
      of_earlier(
          format("SELECT count(*) FROM (SELECT wall_time FROM snapshots WHERE {} ORDER BY place DESC LIMIT ?6) last "
                 "WHERE wall_time >= ?7",
                 kEarlier),
          kLongestMemory, place.wall_time.value_or(0) - kSecondsRemembered)
          .at(0)
          .number(0);
  WatchedPast past;
  std::string last_place;
  for (const Row& row : of_earlier(format(R"(
      SELECT place, wall_time, is_accepted, (SELECT status FROM anomalies WHERE id = anomaly), json FROM snapshots s
      WHERE {} AND NOT EXISTS (SELECT 1 FROM batches b WHERE b.lineage = ?1 AND b.place = substr(s.place, 2) AND reason IS NOT NULL)
      ORDER BY place DESC LIMIT ?6)",
                                          kEarlier),
                                   std::max(recent, kUsualMemory))) {
    const monitor::Lesson lesson = lesson_in(row.truth(2), row.text(3) == "invalid");
    // Two checks may watch one figure.
    if (row.text(0) != last_place) past.earlier.push_back({{row.number_if_any(1)}, read_part<Snapshot>(row.text(4))});
    if (lesson != monitor::Lesson::None) past.earlier.back().occasion.lesson = lesson;
    last_place = row.text(0);
  }
  std::ranges::reverse(past.earlier);
  const std::optional<Row> accepted = database.first_row(
      "SELECT digest FROM snapshots WHERE lineage = ?1 AND subject = ?2 AND place = ?3 "
      "AND (is_accepted = 1 OR (SELECT status FROM anomalies WHERE id = anomaly) = 'invalid')",
      lineage, subject, own);
  if (accepted) past.accepted = accepted->text(0);
  return past;
}

void store_snapshots(const Database& database, int64_t lineage, int64_t scan, const TableScan& table) {
  const std::string place = text_of_place({table.batch, table.wall_time, scan});
  const std::vector<Row> replaced = database(
      "SELECT digest, is_accepted, (SELECT id FROM anomalies WHERE id = anomaly AND status = 'invalid') FROM snapshots "
      "WHERE lineage = ?1 AND place = ?2",
      lineage, place);
  database("DELETE FROM snapshots WHERE lineage = ?1 AND place = ?2", lineage, place);
  database("DELETE FROM snapshots WHERE lineage = ?1 AND scan = ?2", lineage, scan);
  for (size_t i = 0; i < table.checks.size() && table.result.rows > 0; ++i) {
    const CheckResult& check = table.result.checks[i];
    for (const Snapshot& snapshot : table.checks[i].snapshots) {
      if (repeats_last_snapshot(database, lineage, snapshot, table)) continue;
      // What someone has said of a batch holds for as long as its figures are the same.
      const auto same = std::ranges::find(replaced, snapshot.digest, [](const Row& row) { return row.text(0); });
      const bool is_same = same != replaced.end();
      std::optional<int64_t> anomaly = shape_anomaly_of(check, table.result);
      if (is_same && same->number_if_any(2)) anomaly = same->number(2);
      database("INSERT INTO snapshots VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)", lineage, snapshot.subject,
               place, check.id, table.batch, scan, table.wall_time, anomaly, is_same && same->truth(1), snapshot.digest,
               write_part(snapshot));
    }
  }
}

void accept_snapshots(const Database& database, int64_t lineage, int64_t scan) {
  database("UPDATE snapshots SET is_accepted = 1 WHERE lineage = ?1 AND scan = ?2", lineage, scan);
}

void hide_in_snapshots(const Database& database, int64_t lineage, const MaskedFields& masks) {
  const Masks own(masks.own);
  for (const Row& scan : database("SELECT DISTINCT scan FROM snapshots WHERE lineage = ?1", lineage)) {
    for (const Row& row :
         database("SELECT subject, json FROM snapshots WHERE lineage = ?1 AND scan = ?2", lineage, scan.number(0))) {
      if (touches_any(own, read_part<Snapshot>(row.text(1)).columns))
        database("DELETE FROM snapshots WHERE lineage = ?1 AND scan = ?2 AND subject = ?3", lineage, scan.number(0),
                 row.text(0));
    }
  }
}

std::vector<std::vector<ChartedSnapshot>> snapshots_of_check(const Database& database, int64_t lineage,
                                                             const std::string& check_id, int64_t most,
                                                             const MaskedFields& masks) {
  const Masks own(masks.own);
  std::vector<std::vector<ChartedSnapshot>> figures;
  for (const Row& figure : database(R"(
      SELECT subject, substr(place, 1, 1) FROM snapshots WHERE lineage = ?1 AND check_id = ?2
        AND scan = (SELECT scan FROM snapshots WHERE lineage = ?1 AND check_id = ?2 ORDER BY CASE WHEN wall_time IS NULL THEN 1 ELSE 0 END, scan DESC LIMIT 1)
      ORDER BY subject)",
                                    lineage, check_id)) {
    std::vector<ChartedSnapshot> series;
    for (const Row& row : database(R"(
        SELECT scan, batch, wall_time, json FROM snapshots WHERE lineage = ?1 AND subject = ?2 AND substr(place, 1, 1) = ?3
        ORDER BY place DESC, CASE WHEN check_id = ?4 THEN 0 ELSE 1 END LIMIT ?5)",
                                   lineage, figure.text(0), figure.text(1), check_id, most)) {
      if (!series.empty() && series.back().scan == row.number(0)) continue;
      Snapshot snapshot = read_part<Snapshot>(row.text(3));
      if (!touches_any(own, snapshot.columns))
        series.push_back({row.number(0), row.text(1), row.number_if_any(2), std::move(snapshot)});
    }
    std::ranges::reverse(series);
    if (!series.empty()) figures.push_back(std::move(series));
  }
  return figures;
}

}  // namespace sluice::history
