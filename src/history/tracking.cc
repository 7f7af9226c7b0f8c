#include "history/tracking.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/digest.h"
#include "base/fail.h"
#include "base/text.h"
#include "history/anomaly_groups.h"
#include "history/sightings.h"
#include "history/timeline.h"
#include "result/change.h"
#include "result/json.h"
#include "result/status.h"

namespace sluice::history {
namespace {

/// A row of `anomalies`.
struct Known {
  int64_t id = 0;
  AnomalyStatus status = AnomalyStatus::Active;
  std::string assignee;
  bool is_live = false;
  bool in_source = false;
};

/// Reasons for a check to name one of its anomalies, the weightiest first.
using Priority = std::array<bool, 3>;

class Tracker {
 public:
  Tracker(const Database& database, int64_t lineage, int64_t scan, TableScan& table, const Present& present)
      : database_(database),
        lineage_(lineage),
        scan_(scan),
        table_(table),
        present_(present),
        movements_(table.checks.size()) {}

  /// `before` and `after` are the same rows under the old masks and the new. What was made under the old could give a
  /// newly masked value away, so the anomalies of other rows are known by their numbers alone from now on.
  void change_identities(const std::vector<Sighting>& before, const std::vector<Sighting>& after) const {
    std::map<int64_t, std::string> identities;
    for (size_t i = 0; i < before.size(); ++i) {
      if (const std::optional<Known> known = find(before[i].identity)) identities[known->id] = after[i].identity;
    }
    database_("UPDATE anomalies SET identity = 'retired ' || id WHERE lineage = ?1 AND is_record = 1", lineage_);
    for (const auto& [id, identity] : identities)
      database_("UPDATE anomalies SET identity = ?2 WHERE id = ?1", id, in_batch(identity));
  }

  /// Shape Anomalies come first, so that they lead every list.
  void note(const std::vector<Sighting>& sightings) {
    std::vector<Anomaly>& anomalies = table_.result.anomalies;
    for (const Anomaly::Type type : {Anomaly::Type::Shape, Anomaly::Type::Record}) {
      for (size_t i = 0; i < sightings.size(); ++i) {
        if (anomalies[i].type == type) note_one(sightings[i], anomalies[i]);
      }
    }
  }

  void resolve_passed() {
    std::map<std::string, size_t> passed;
    for (size_t i = 0; i < table_.result.checks.size(); ++i) {
      if (table_.result.checks[i].status == Status::Passed) passed[table_.result.checks[i].id] = i;
    }
    for (std::string ids = next_live_checks(""); !ids.empty(); ids = next_live_checks(stable_digest(ids))) {
      std::vector<size_t> checks;
      const std::vector<std::string> each = split(ids, ',');
      for (const std::string& id : each) {
        if (passed.contains(id)) checks.push_back(passed[id]);
      }
      if (checks.size() == each.size()) resolve(ids, checks);
    }
  }

  [[nodiscard]] const std::vector<Movement>& movements() const { return movements_; }

 private:
  void note_one(const Sighting& sighting, Anomaly& anomaly) {
    std::optional<Known> before = find(sighting.identity);
    if (before && is_new_surprise(*before, sighting)) {
      database_("UPDATE anomalies SET identity = 'retired ' || id, is_live = 0 WHERE id = ?1", before->id);
      before.reset();
    }
    const bool has_returned = before && (!before->is_live || before->status == AnomalyStatus::Resolved);
    const Known known = before ? recur(*before, has_returned, anomaly) : open(sighting, anomaly);
    anomaly.id = known.id;
    const bool is_shape = anomaly.type == Anomaly::Type::Shape;
    for (const size_t check : sighting.checks) {
      offer_as_triage(check, known, is_shape, !before || has_returned);
      Movement& movement = movements_[check];
      movement.found.push_back(known.id);
      if (!is_shape && has_open_shape(check)) continue;
      if (!before) movement.opened.push_back(known.id);
      if (has_returned) movement.returned.push_back(known.id);
    }
  }

  /// A monitor learns from an alarm that was marked invalid, so an alarm about other figures must not join that one.
  [[nodiscard]] bool is_new_surprise(const Known& known, const Sighting& sighting) const {
    const std::vector<Snapshot>& snapshots = table_.checks[sighting.checks[0]].snapshots;
    const auto was_seen = [&](const Snapshot& snapshot) {
      return database_
          .first_row("SELECT 1 FROM snapshots WHERE lineage = ?1 AND subject = ?2 AND anomaly = ?3 AND digest = ?4",
                     lineage_, snapshot.subject, known.id, snapshot.digest)
          .has_value();
    };
    return known.status == AnomalyStatus::Invalid && !std::ranges::all_of(snapshots, was_seen);
  }

  /// The same fault in two batches is two anomalies.
  [[nodiscard]] std::string in_batch(const std::string& identity) const {
    return table_.batch.empty() ? identity : format("{} in {}", identity, table_.batch);
  }

  /// Found by this scan or an earlier one: rows that come into view as their number falls are not newly bad.
  bool has_open_shape(size_t check) {
    if (!open_shapes_.contains(check)) {
      const std::optional<Known> shape = find(table_.result.checks[check].id);
      open_shapes_[check] = shape && shape->is_live && shape->status != AnomalyStatus::Resolved &&
                            (shape->in_source || !table_.is_of_source);
    }
    return open_shapes_[check];
  }

  [[nodiscard]] std::optional<Known> find(const std::string& identity) const {
    const std::optional<Row> row = database_.first_row(
        "SELECT id, status, assignee, is_live, in_source FROM anomalies WHERE lineage = ?1 AND identity = ?2", lineage_,
        in_batch(identity));
    if (!row) return std::nullopt;
    return Known{row->number(0), anomaly_status_named(row->text(1)), row->text(2), row->truth(3), row->truth(4)};
  }

  [[nodiscard]] static std::string names_in(const Anomaly& anomaly) {
    std::vector<std::string> names;
    for (const FailedCheck& failed : anomaly.failed_checks) names.push_back(failed.check);
    return write_part(names);
  }

  [[nodiscard]] Known open(const Sighting& sighting, const Anomaly& anomaly) const {
    const int64_t id = database_.next_id("anomalies");
    database_("INSERT INTO anomalies VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, '', ?10, ?10, 1, 1, ?11, 0, ?12)", id,
              lineage_, in_batch(sighting.identity), anomaly.type == Anomaly::Type::Record, sighting.check_ids,
              stable_digest(sighting.check_ids), names_in(anomaly), anomaly.description,
              to_string(AnomalyStatus::Active), scan_, table_.is_of_source, table_.batch);
    add_to_group(database_,
                 {lineage_, AnomalyStatus::Active, sighting.check_ids, anomaly.type == Anomaly::Type::Record}, 1);
    add_event(database_, id, {.kind = AnomalyEvent::Kind::Opened, .scan = scan_}, present_);
    return {.id = id};
  }

  [[nodiscard]] Known recur(Known known, bool has_returned, const Anomaly& anomaly) const {
    const bool in_source = table_.is_of_source || (known.is_live && known.in_source);
    // A scan that is run again under its number is no new occurrence.
    database_(R"(
      UPDATE anomalies SET occurrences = occurrences + CASE WHEN ?2 IN (first_scan, last_scan) THEN 0 ELSE 1 END,
        last_scan = ?2, check_names = ?3, description = ?4, is_live = 1, in_source = ?5
      WHERE id = ?1)",
              known.id, scan_, names_in(anomaly), anomaly.description, in_source);
    if (!has_returned) return known;
    if (known.status == AnomalyStatus::Resolved) known.status = AnomalyStatus::Active;
    add_event(database_, known.id, {.kind = AnomalyEvent::Kind::Returned, .scan = scan_, .status = known.status},
              present_);
    return known;
  }

  /// A check's `triage` names its Shape Anomaly, or else a row that is new, or else one that someone has looked at.
  void offer_as_triage(size_t check, const Known& known, bool is_shape, bool is_new) {
    const Triage offered{known.id, std::string(to_string(known.status)), known.assignee};
    const Priority priority{is_shape, is_new, is_looked_at(offered)};
    std::optional<Triage>& triage = table_.result.checks[check].triage;
    if (triage && priority <= priorities_[check]) return;
    triage = offered;
    priorities_[check] = priority;
  }

  /// It steps through an index, since a table may have a million anomalies but has few sets of checks.
  [[nodiscard]] std::string next_live_checks(const std::string& after) const {
    const std::optional<Row> row = database_.first_row(
        "SELECT check_ids FROM anomalies WHERE lineage = ?1 AND batch = ?3 AND is_live = 1 AND check_set > ?2 "
        "ORDER BY check_set LIMIT 1",
        lineage_, after, table_.batch);
    return row ? row->text(0) : "";
  }

  /// One that is invalid or discarded keeps its status.
  void resolve(const std::string& check_ids, const std::vector<size_t>& checks) {
    constexpr std::string_view kEnded =
        "lineage = ?1 AND check_set = ?2 AND is_live = 1 AND in_source <= ?3 AND batch = ?4";
    const std::string told = format("{} AND status IN ('active', 'acknowledged', 'resolved')", kEnded);
    const auto of_them = [&](const std::string& sql, const auto&... more) {
      return database_(sql, lineage_, stable_digest(check_ids), table_.is_of_source, table_.batch, more...);
    };
    uint64_t count = 0;
    for (const Row& row : of_them(
             format("SELECT count(*), status, is_record, assignee FROM anomalies WHERE {} GROUP BY 2, 3, 4", told))) {
      count += row.number(0);
      AnomalyGroup group{lineage_, anomaly_status_named(row.text(1)), check_ids, row.truth(2), row.text(3)};
      add_to_group(database_, group, -row.number(0));
      group.status = AnomalyStatus::Resolved;
      add_to_group(database_, group, row.number(0));
    }
    std::vector<int64_t> numbers;
    for (const Row& row :
         of_them(format("SELECT id FROM anomalies WHERE {} ORDER BY id + 0 LIMIT ?5", told), Change::kMostNumbers))
      numbers.push_back(row.number(0));
    of_them(format(R"(
      INSERT INTO anomaly_events (anomaly, number, kind, happened_at, who, scan, old_status, status)
      SELECT id, events + 1, ?5, ?6, ?7, ?8, status, nullif('resolved', status) FROM anomalies WHERE {})",
                   told),
            to_string(AnomalyEvent::Kind::Recovered), time_text(present_.now), present_.user, scan_);
    of_them(format("UPDATE anomalies SET is_live = 0, status = 'resolved', events = events + 1 WHERE {}", told));
    of_them(format("UPDATE anomalies SET is_live = 0 WHERE {}", kEnded));
    for (const size_t check : checks) {
      Movement& movement = movements_[check];
      movement.resolved += count;
      movement.some_resolved.insert(movement.some_resolved.end(), numbers.begin(), numbers.end());
    }
  }

  const Database& database_;
  int64_t lineage_;
  int64_t scan_;
  TableScan& table_;
  const Present& present_;
  std::vector<Movement> movements_;
  std::map<size_t, bool> open_shapes_;
  /// Of each check's `triage`.
  std::map<size_t, Priority> priorities_;
};

}  // namespace

std::vector<Movement> track_anomalies(const Database& database, const Lineage& lineage, int64_t scan, TableScan& table,
                                      OuterKey& outer_key, const Present& present) {
  Tracker tracker(database, lineage.id, scan, table, present);
  const std::vector<Sighting> sightings = sightings_in(database, table, table.masks, outer_key);
  if (lineage.row_masks != table.masks.own)
    tracker.change_identities(sightings_in(database, table, {lineage.row_masks, table.masks.of_others}, outer_key),
                              sightings);
  tracker.note(sightings);
  tracker.resolve_passed();
  return tracker.movements();
}

}  // namespace sluice::history
