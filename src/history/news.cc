#include "history/news.h"

#include <algorithm>
#include <set>

#include "history/timeline.h"
#include "history/troubles.h"
#include "judge/waive.h"

namespace sluice::history {
namespace {

using Phase = Trouble::Phase;

/// Stands for a check's id, in the trouble of a table that is held back.
constexpr const char* kHold = "held back";

/// An error of a whole table stops the checks of every owner.
Audience concerned_by(const Change& change, const TableResult& table) {
  if (change.check.empty() && !change.is_hold) return audience_of(table);
  // The table's tags hear of another owner's check itself.
  if (change.is_hold && table.held_back_by.empty()) return {.owners = audience_of(table, {}).owners};
  const auto check = std::ranges::find(table.checks, change.check, &CheckResult::name);
  return audience_of(table, check != table.checks.end() ? *check : CheckResult());
}

/// Whether only other owners' checks close its gate, so that its own would not hear of that otherwise.
bool is_held_by_other_owners(const TableResult& table) {
  bool is_held = false;
  for (const CheckResult& check : table.checks) {
    if (is_hold_by_other_owner(table, check)) {
      is_held = true;
    } else if (check.status == Status::Failed || (check.status == Status::Error && check.explained_by.empty())) {
      return false;
    }
  }
  return is_held;
}

/// Returns those that it did not have.
std::vector<std::string> add_to(std::set<std::string>& told, std::vector<std::string> names) {
  std::erase_if(names, [&](const std::string& name) { return told.contains(name); });
  told.insert(names.begin(), names.end());
  return names;
}

/// Of a check that does not hold.
Event event_of(const CheckResult& check) {
  if (check.status == Status::Failed) return Event::Closed;
  return check.status == Status::Quarantined ? Event::Quarantined : Event::Warned;
}

bool stands_as(const std::optional<Trouble>& trouble, Event event) {
  return trouble && trouble->phase == Phase::Told && !trouble->events.empty() &&
         trouble->events.back() == to_string(event);
}

void note_end_of_waiver(CheckResult& check) {
  const auto speaks_of_it = [](const std::string& note) { return note.starts_with("waiver "); };
  if (std::ranges::none_of(check.notes, speaks_of_it)) check.notes.emplace_back("its waiver has ended");
}

class Reporter {
 public:
  Reporter(const Database& database, int64_t scan, TableScan& table, Troubles troubles, const Present& present)
      : database_(database), scan_(scan), table_(table), troubles_(std::move(troubles)), present_(present) {}

  void table_cannot_be_read() {
    for (auto& [key, trouble] : troubles_) {
      if (!key.first.empty() && key.second == table_.is_of_source) lose_sight_of(trouble);
    }
    cannot_run("", "");
  }

  void table_was_read(const std::vector<Movement>& movements) {
    passes("", "", {});
    std::set<std::string> ids;
    for (size_t i = 0; i < table_.result.checks.size(); ++i) {
      ids.insert(table_.result.checks[i].id);
      follow(table_.result.checks[i], movements[i]);
    }
    if (table_.role == Role::LookedIn) return;
    follow_hold();
    ids.insert(kHold);
    const auto has_gone = [&](const auto& entry) {
      return entry.first.second == table_.is_of_source && !ids.contains(entry.first.first);
    };
    for (auto& entry : troubles_) {
      if (has_gone(entry)) end_error(entry.second);
    }
    std::erase_if(troubles_, has_gone);
  }

  [[nodiscard]] const Troubles& troubles() const { return troubles_; }
  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }

 private:
  void follow(CheckResult& check, const Movement& movement) {
    if (check.status == Status::Passed) {
      passes(check.id, check.name, movement);
    } else if (check.status == Status::Error && check.explained_by.empty()) {
      cannot_run(check.id, check.name);
    } else if (check.waiver && check.status != Status::Failed) {
      Trouble& trouble = troubles_[{check.id, table_.is_of_source}];
      end_error(trouble);
      trouble.phase = Phase::Waived;
    } else if (!check.success && check.status != Status::Error) {
      fails(check, movement);
    } else if (const auto trouble = troubles_.find({check.id, table_.is_of_source}); trouble != troubles_.end()) {
      if (check.success) end_error(trouble->second);
      lose_sight_of(trouble->second);
    }
  }

  [[nodiscard]] bool failed_when_last_checked(const std::string& table) const {
    const std::optional<Lineage> lineage = find_lineage(database_, {table_.key.env, table_.key.suite, table});
    if (!lineage) return false;
    const std::optional<Row> last = database_.first_row(
        "SELECT outcome FROM scanned_tables WHERE lineage = ?1 AND role = ?2 ORDER BY scan DESC LIMIT 1", lineage->id,
        Role::Checked);
    return last && static_cast<Outcome>(last->number(0)) != Outcome::Passed;
  }

  /// Those whose checks hold it back now, and those that did and have not passed since, in this run or another.
  [[nodiscard]] std::set<std::string> holders_after(const std::set<std::string>& before) const {
    std::set<std::string> holders;
    for (const std::string& table : table_.result.held_back_by) {
      if (!table_.unchecked_references.contains(table)) holders.insert(table);
    }
    for (const std::string& table : before) {
      if (table_.unchecked_references.contains(table) && failed_when_last_checked(table)) holders.insert(table);
    }
    return holders;
  }

  /// The end of a hold is news only if the gate opens, and not if a failure of the table's own takes its place.
  void follow_hold() {
    const TableResult& result = table_.result;
    const std::pair<std::string, bool> key(kHold, table_.is_of_source);
    std::set<std::string> holders =
        holders_after(troubles_.contains(key) ? troubles_.at(key).holders : std::set<std::string>());
    if (!result.held_back_by.empty() || is_held_by_other_owners(result)) {
      tell_unless_known(kHold, {.event = Event::Closed, .is_hold = true});
    } else if (holders.empty()) {
      const auto ended = troubles_.extract(key);
      if (ended && result.success == true) {
        const Trouble& hold = ended.mapped();
        add_recovery({.kind = Change::Kind::Recovered, .event = Event::Recovered, .ends = hold.events, .is_hold = true},
                     hold);
      }
    }
    if (troubles_.contains(key)) troubles_.at(key).holders = std::move(holders);
  }

  /// For a check that no longer closes the gate, but has not passed.
  void end_error(Trouble& trouble) {
    if (trouble.events.empty() || trouble.events.back() != to_string(Event::Error)) return;
    add_recovery({.kind = Change::Kind::Recovered,
                  .event = Event::Recovered,
                  .check = trouble.check_name,
                  .ends = {trouble.events.back()}},
                 trouble);
    trouble.events.pop_back();
    trouble.phase = Phase::Unknown;
  }

  /// A warning that comes and goes with the rows is no news each time.
  static void lose_sight_of(Trouble& trouble) {
    if (trouble.phase == Phase::Told && !stands_as(trouble, Event::Warned)) trouble.phase = Phase::Unknown;
  }

  /// A sample that fails as the source does says nothing new.
  [[nodiscard]] std::optional<Trouble> known(const std::string& id) const {
    for (const bool in_source : {table_.is_of_source, true}) {
      if (troubles_.contains({id, in_source})) return troubles_.at({id, in_source});
    }
    return std::nullopt;
  }

  void tell(const std::string& id, Change change, std::optional<Extent> extent = {}) {
    Trouble& trouble = troubles_[{id, table_.is_of_source}];
    trouble.phase = Phase::Told;
    std::erase(trouble.events, to_string(change.event));
    trouble.events.emplace_back(to_string(change.event));
    trouble.extent = std::move(extent);
    trouble.check_name = change.check;
    const Audience audience = concerned_by(change, table_.result);
    trouble.owners = {audience.owners.begin(), audience.owners.end()};
    trouble.tags = {audience.tags.begin(), audience.tags.end()};
    add_for(audience, std::move(change));
  }

  /// What stands as it was told is still news to an owner or a tag that it did not concern then.
  void tell_newcomers(const std::string& id, Change change) {
    const auto trouble = troubles_.find({id, table_.is_of_source});
    if (trouble == troubles_.end()) return;
    const Audience all = concerned_by(change, table_.result);
    const Audience newcomers{add_to(trouble->second.owners, all.owners), add_to(trouble->second.tags, all.tags)};
    if (newcomers.owners.empty() && newcomers.tags.empty()) return;
    change.is_repeat = true;
    add_for(newcomers, std::move(change));
  }

  void tell_unless_known(const std::string& id, Change change) {
    if (stands_as(known(id), change.event)) {
      tell_newcomers(id, std::move(change));
    } else {
      tell(id, std::move(change));
    }
  }

  /// It is also for all who were told of the trouble, whom this scan may not know of.
  void add_recovery(Change change, Trouble ended) {
    const Audience now = concerned_by(change, table_.result);
    add_to(ended.owners, now.owners);
    add_to(ended.tags, now.tags);
    add_for({{ended.owners.begin(), ended.owners.end()}, {ended.tags.begin(), ended.tags.end()}}, std::move(change));
  }

  void add_for(const Audience& audience, Change change) {
    change.table = table_.result.name;
    change.owners = audience.owners;
    change.tags = audience.tags;
    change.of_stand_in = !table_.is_of_source;
    change.anomalies.resize(std::min(change.anomalies.size(), Change::kMostNumbers));
    changes_.push_back(std::move(change));
  }

  void cannot_run(const std::string& id, const std::string& name) {
    tell_unless_known(id, {.event = Event::Error, .check = name});
  }

  void fails(CheckResult& check, const Movement& movement) {
    const std::optional<Trouble> before = known(check.id);
    if (before && before->phase == Phase::Waived) note_end_of_waiver(check);
    Change change{.event = event_of(check), .check = check.name, .anomalies = movement.opened};
    change.anomalies.insert(change.anomalies.end(), movement.returned.begin(), movement.returned.end());
    if (!change.anomalies.empty()) {
      if (movement.opened.empty()) change.kind = Change::Kind::Returned;
    } else if (!stands_as(before, change.event)) {
      change = of_known_anomalies(std::move(change), before ? Change::Kind::Returned : Change::Kind::Opened, check,
                                  movement);
    } else if (before && before->extent && is_much_worse(check.extent, *before->extent)) {
      change = of_known_anomalies(std::move(change), Change::Kind::Grew, check, movement);
    } else {
      change.anomalies = movement.found;
      change.count = change.anomalies.size();
      tell_newcomers(check.id, std::move(change));
      return;
    }
    change.count = change.anomalies.size();
    tell(check.id, std::move(change), check.extent);
  }

  /// It joins the timeline of the one that the check names.
  [[nodiscard]] Change of_known_anomalies(Change change, Change::Kind kind, const CheckResult& check,
                                          const Movement& movement) const {
    change.kind = kind;
    change.anomalies = movement.found;
    const auto happened = kind == Change::Kind::Grew ? AnomalyEvent::Kind::Grew : AnomalyEvent::Kind::Returned;
    if (check.triage && kind != Change::Kind::Opened)
      add_event(database_, check.triage->anomaly, {.kind = happened, .scan = scan_}, present_);
    return change;
  }

  /// A sample that passes gives no all-clear while the source is in trouble.
  void passes(const std::string& id, const std::string& name, const Movement& movement) {
    Change change{Change::Kind::Recovered, Event::Recovered, "", name, movement.resolved, movement.some_resolved};
    std::ranges::sort(change.anomalies);
    Trouble both;
    for (const bool in_source : {table_.is_of_source, false}) {
      const auto ended = troubles_.extract({id, in_source});
      if (!ended) continue;
      std::ranges::copy(ended.mapped().events, std::back_inserter(change.ends));
      both.owners.merge(ended.mapped().owners);
      both.tags.merge(ended.mapped().tags);
    }
    if (!change.ends.empty() && !troubles_.contains({id, true})) add_recovery(std::move(change), std::move(both));
  }

  const Database& database_;
  int64_t scan_;
  TableScan& table_;
  Troubles troubles_;
  const Present& present_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> news_of(const Database& database, int64_t lineage, int64_t scan, TableScan& table,
                            const std::vector<Movement>& movements, const Present& present) {
  const Troubles before = troubles_of(database, lineage, table.batch);
  Reporter reporter(database, scan, table, before, present);
  if (table.result.error.empty()) {
    reporter.table_was_read(movements);
  } else {
    reporter.table_cannot_be_read();
  }
  update_troubles(database, lineage, table.batch, before, reporter.troubles());
  return reporter.changes();
}

std::vector<Change> news_of_run(const Database& database, int64_t lineage, const std::string& job, const Result& run) {
  const Troubles before = troubles_of(database, lineage, run.scan.batch);
  Troubles after = before;
  const std::pair key(job, true);
  const std::vector<std::string> error = {std::string(to_string(Event::Error))};
  std::vector<Change> changes;
  if (!run.error.empty()) {
    if (!before.contains(key) || !stands_as(before.at(key), Event::Error)) changes.push_back({.event = Event::Error});
    after[key] = {.events = error};
  } else if (before.contains(key) && run.success) {
    changes.push_back({.kind = Change::Kind::Recovered, .event = Event::Recovered, .ends = error});
    after.erase(key);
  } else if (before.contains(key)) {
    after[key].phase = Phase::Unknown;
  }
  update_troubles(database, lineage, run.scan.batch, before, after);
  return changes;
}

}  // namespace sluice::history
