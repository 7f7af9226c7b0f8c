#include "history/tracking.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "history/sightings.h"
#include "history/timeline.h"
#include "result/json.h"
#include "result/status.h"

namespace sluice::history {
namespace {

constexpr size_t kMostNumbersTold = 10;
constexpr uint64_t kGrowthWorthTelling = 10;

/// A row of `anomalies`.
struct Known {
  int64_t id = 0;
  AnomalyStatus status = AnomalyStatus::Active;
  std::string assignee;
  bool is_live = false;
  bool in_source = false;
  Outcome outcome = Outcome::Waived;
  uint64_t rows_when_told = 0;
  /// Whether this scan opened it or brought it back.
  bool is_news = false;
};

/// Reasons for a check to name one of its anomalies, the weightiest first.
using Priority = std::array<bool, 3>;

std::optional<Event> event_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::Waived:
      return std::nullopt;
    case Outcome::Warned:
      return Event::Warned;
    case Outcome::Quarantined:
      return Event::Quarantined;
    case Outcome::Closed:
      return Event::Closed;
  }
  unreachable();
}

/// Gathers anomalies into one Change for each check and kind.
class News {
 public:
  explicit News(const TableResult& table) : table_(table) {}

  void add(size_t check, Change::Kind kind, Event event, uint64_t count, const std::vector<int64_t>& numbers) {
    const Change blank{kind, event, table_.name, table_.checks[check].name};
    Change& change = changes_.try_emplace({check, kind}, blank).first->second;
    change.count += count;
    for (const int64_t number : numbers) {
      if (change.anomalies.size() < kMostNumbersTold) change.anomalies.push_back(number);
    }
  }

  [[nodiscard]] std::vector<Change> all() const {
    std::vector<Change> all;
    for (const auto& [key, change] : changes_) all.push_back(change);
    return all;
  }

 private:
  const TableResult& table_;
  std::map<std::pair<size_t, Change::Kind>, Change> changes_;
};

class Tracker {
 public:
  Tracker(const Database& database, int64_t lineage, int64_t scan, TableScan& table, const Present& present)
      : database_(database), lineage_(lineage), scan_(scan), table_(table), present_(present), news_(table.result) {}

  /// `before` and `after` are the same rows under the old masks and the new. What was made under the old could give a
  /// newly masked value away, so the anomalies of other rows are known by their numbers alone from now on.
  void change_identities(const std::vector<Sighting>& before, const std::vector<Sighting>& after) const {
    std::map<int64_t, std::string> identities;
    for (size_t i = 0; i < before.size(); ++i) {
      if (const std::optional<Known> known = find(before[i].identity)) identities[known->id] = after[i].identity;
    }
    database_("UPDATE anomalies SET identity = 'retired ' || id WHERE lineage = ?1 AND is_record = 1", lineage_);
    for (const auto& [id, identity] : identities)
      database_("UPDATE anomalies SET identity = ?2 WHERE id = ?1", id, identity);
  }

  void note(const std::vector<Sighting>& sightings) {
    std::vector<Anomaly>& anomalies = table_.result.anomalies;
    for (size_t i = 0; i < sightings.size(); ++i) {
      if (anomalies[i].type == Anomaly::Type::Shape) told_by_shape_.insert(sightings[i].checks[0]);
    }
    for (size_t i = 0; i < sightings.size(); ++i) {
      const std::optional<Known> found = find(sightings[i].identity);
      const Known known = found ? recur(*found, sightings[i], anomalies[i]) : open(sightings[i], anomalies[i]);
      anomalies[i].id = known.id;
      for (const size_t check : sightings[i].checks) offer_as_triage(check, known, anomalies[i]);
    }
  }

  void resolve_passed() {
    std::map<std::string, size_t> passed;
    for (size_t i = 0; i < table_.result.checks.size(); ++i) {
      if (table_.result.checks[i].status == Status::Passed) passed[table_.result.checks[i].id] = i;
    }
    for (std::string ids = next_live_checks(""); !ids.empty(); ids = next_live_checks(ids)) {
      std::vector<size_t> checks;
      const std::vector<std::string> each = split(ids, ',');
      for (const std::string& id : each) {
        if (passed.contains(id)) checks.push_back(passed[id]);
      }
      if (checks.size() == each.size()) resolve(ids, checks);
    }
  }

  [[nodiscard]] std::vector<Change> news() const { return news_.all(); }

 private:
  [[nodiscard]] std::optional<Known> find(const std::string& identity) const {
    const std::optional<Row> row = database_.first_row(R"(
      SELECT id, status, assignee, is_live, in_source, outcome, rows_when_told FROM anomalies
      WHERE lineage = ?1 AND identity = ?2)",
                                                       lineage_, identity);
    if (!row) return std::nullopt;
    return Known{row->number(0),
                 anomaly_status_named(row->text(1)),
                 row->text(2),
                 row->truth(3),
                 row->truth(4),
                 static_cast<Outcome>(row->number(5)),
                 static_cast<uint64_t>(row->number(6))};
  }

  [[nodiscard]] static std::string names_in(const Anomaly& anomaly) {
    std::vector<std::string> names;
    for (const FailedCheck& failed : anomaly.failed_checks) names.push_back(failed.check);
    return write_part(names);
  }

  Known open(const Sighting& sighting, const Anomaly& anomaly) {
    const int64_t id = database_.next_id("anomalies");
    database_("INSERT INTO anomalies VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, '', ?9, ?9, 1, 1, ?10, ?11, ?12, 0)", id,
              lineage_, sighting.identity, anomaly.type == Anomaly::Type::Record, sighting.check_ids, names_in(anomaly),
              anomaly.description, to_string(AnomalyStatus::Active), scan_, table_.is_of_source, sighting.outcome,
              sighting.failed_rows);
    add_to_count(database_, lineage_, AnomalyStatus::Active, 1);
    add_event(database_, id, {.kind = AnomalyEvent::Kind::Opened, .scan = scan_}, present_);
    tell(Change::Kind::Opened, id, sighting, anomaly);
    return {.id = id, .is_news = true};
  }

  /// What a sample shows says nothing of how the source's own anomaly stands.
  [[nodiscard]] bool is_only_a_sample_of(const Known& known) const {
    return known.is_live && known.in_source && !table_.is_of_source;
  }

  [[nodiscard]] std::optional<Change::Kind> change_in(const Known& known, const Sighting& sighting) const {
    if (!known.is_live || known.status == AnomalyStatus::Resolved) return Change::Kind::Returned;
    if (is_only_a_sample_of(known)) return std::nullopt;
    if (table_.is_of_source && !known.in_source) return Change::Kind::Opened;
    if (sighting.outcome > known.outcome) return Change::Kind::Returned;
    const bool has_grown =
        known.rows_when_told > 0 && sighting.failed_rows / kGrowthWorthTelling >= known.rows_when_told;
    if (has_grown && sighting.outcome != Outcome::Waived) return Change::Kind::Grew;
    return std::nullopt;
  }

  Known recur(Known known, const Sighting& sighting, const Anomaly& anomaly) {
    const std::optional<Change::Kind> change = change_in(known, sighting);
    if (!is_only_a_sample_of(known)) {
      known.in_source = table_.is_of_source;
      known.outcome = sighting.outcome;
      if (change || known.rows_when_told == 0) known.rows_when_told = sighting.failed_rows;
    }
    // A scan that is run again under its number is no new occurrence.
    database_(R"(
      UPDATE anomalies SET occurrences = occurrences + CASE WHEN ?2 IN (first_scan, last_scan) THEN 0 ELSE 1 END,
        last_scan = ?2, check_names = ?3, description = ?4, is_live = 1, in_source = ?5, outcome = ?6, rows_when_told = ?7
      WHERE id = ?1)",
              known.id, scan_, names_in(anomaly), anomaly.description, known.in_source, known.outcome,
              known.rows_when_told);
    if (!change) return known;
    known.is_news = true;
    if (known.status == AnomalyStatus::Resolved) known.status = AnomalyStatus::Active;
    const auto kind = change == Change::Kind::Grew ? AnomalyEvent::Kind::Grew : AnomalyEvent::Kind::Returned;
    add_event(database_, known.id, {.kind = kind, .scan = scan_, .status = known.status}, present_);
    tell(*change, known.id, sighting, anomaly);
    return known;
  }

  /// A check's `triage` names its Shape Anomaly, or else a row that is new, or else one that someone has looked at.
  void offer_as_triage(size_t check, const Known& known, const Anomaly& anomaly) {
    const Triage offered{known.id, std::string(to_string(known.status)), known.assignee};
    const Priority priority{anomaly.type == Anomaly::Type::Shape, known.is_news, is_looked_at(offered)};
    std::optional<Triage>& triage = table_.result.checks[check].triage;
    if (triage && priority <= priorities_[check]) return;
    triage = offered;
    priorities_[check] = priority;
  }

  /// Where a check has more rows than are shown, those shown are a sample, and another sample is no news.
  void tell(Change::Kind kind, int64_t id, const Sighting& sighting, const Anomaly& anomaly) {
    for (const size_t check : sighting.checks) {
      const bool is_sample = anomaly.type == Anomaly::Type::Record && told_by_shape_.contains(check);
      const std::optional<Event> event = event_of(outcome_of(table_.result.checks[check]));
      if (event && !is_sample) news_.add(check, kind, *event, 1, {id});
    }
  }

  /// It steps through an index, since a table may have a million anomalies but has few sets of checks.
  [[nodiscard]] std::string next_live_checks(const std::string& after) const {
    const std::optional<Row> row = database_.first_row(
        "SELECT check_ids FROM anomalies WHERE lineage = ?1 AND is_live = 1 AND check_ids > ?2 ORDER BY check_ids "
        "LIMIT 1",
        lineage_, after);
    return row ? row->text(0) : "";
  }

  /// One that is invalid or discarded keeps its status, and its end is no news.
  void resolve(const std::string& check_ids, const std::vector<size_t>& checks) {
    constexpr std::string_view kEnded = "lineage = ?1 AND check_ids = ?2 AND is_live = 1 AND in_source <= ?3";
    const std::string told = format("{} AND status IN ('active', 'acknowledged', 'resolved')", kEnded);
    const auto of_them = [&](const std::string& sql, const auto&... more) {
      return database_(sql, lineage_, check_ids, table_.is_of_source, more...);
    };
    uint64_t count = 0;
    for (const Row& row : of_them(format("SELECT status, count(*) FROM anomalies WHERE {} GROUP BY status", told))) {
      count += row.number(1);
      add_to_count(database_, lineage_, anomaly_status_named(row.text(0)), -row.number(1));
      add_to_count(database_, lineage_, AnomalyStatus::Resolved, row.number(1));
    }
    std::vector<int64_t> numbers;
    for (const Row& row :
         of_them(format("SELECT id FROM anomalies WHERE {} ORDER BY id + 0 LIMIT ?4", told), kMostNumbersTold))
      numbers.push_back(row.number(0));
    of_them(format(R"(
      INSERT INTO anomaly_events (anomaly, number, kind, happened_at, who, scan, old_status, status)
      SELECT id, events + 1, ?4, ?5, ?6, ?7, status, nullif('resolved', status) FROM anomalies WHERE {})",
                   told),
            to_string(AnomalyEvent::Kind::Recovered), time_text(present_.now), present_.user, scan_);
    of_them(format("UPDATE anomalies SET is_live = 0, status = 'resolved', events = events + 1 WHERE {}", told));
    of_them(format("UPDATE anomalies SET is_live = 0 WHERE {}", kEnded));
    for (const size_t check : checks) {
      if (count > 0) news_.add(check, Change::Kind::Recovered, Event::Recovered, count, numbers);
    }
  }

  const Database& database_;
  int64_t lineage_;
  int64_t scan_;
  TableScan& table_;
  const Present& present_;
  News news_;
  /// The checks that have a Shape Anomaly in this scan.
  std::set<size_t> told_by_shape_;
  /// Of each check's `triage`.
  std::map<size_t, Priority> priorities_;
};

}  // namespace

std::vector<Change> track_anomalies(const Database& database, const Lineage& lineage, int64_t scan, TableScan& table,
                                    OuterKey& outer_key, const Present& present) {
  Tracker tracker(database, lineage.id, scan, table, present);
  const std::vector<Sighting> sightings = sightings_in(database, table, table.masks, outer_key);
  if (lineage.row_masks != table.masks.own)
    tracker.change_identities(sightings_in(database, table, {lineage.row_masks, table.masks.of_others}, outer_key),
                              sightings);
  tracker.note(sightings);
  tracker.resolve_passed();
  return tracker.news();
}

}  // namespace sluice::history
