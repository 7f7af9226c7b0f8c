#include "judge/differing_rows.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/assert.h"
#include "judge/failing_row.h"
#include "measure/match.h"

namespace sluice {
namespace {

/// Each kind of change has its turn, so that many of one do not hide the others.
std::vector<const DifferingRow*> choose(const std::vector<DifferingRow>& examples, size_t most) {
  std::array<size_t, kRowChanges> seen{};
  std::multimap<size_t, const DifferingRow*> by_turn;
  for (const DifferingRow& row : examples) by_turn.emplace(seen[static_cast<size_t>(row.change)]++, &row);
  std::vector<const DifferingRow*> chosen;
  for (const auto& [turn, row] : by_turn) {
    if (chosen.size() < most) chosen.push_back(row);
  }
  std::ranges::stable_sort(chosen, {}, &DifferingRow::change);
  return chosen;
}

/// One table's part in the chosen rows.
class ShownSide {
 public:
  /// `read` has the expressions that the check evaluates over this table.
  ShownSide(const PlannedTable& table, const PlannedCheck& check, Measure read,
            DifferingRow::Place DifferingRow::* place)
      : table_(table), check_(check), read_(std::move(read)), place_(place) {}

  void fetch(const std::vector<const DifferingRow*>& rows, const Resources& resources) {
    std::set<RowId> wanted;
    for (const DifferingRow* row : rows) {
      if (const auto* id = std::get_if<RowId>(&(row->*place_))) wanted.insert(*id);
    }
    if (wanted.empty()) return;
    for (Record& record : table_.data->fetch(std::vector(wanted.begin(), wanted.end()), resources))
      fetched_.emplace(record.id, std::move(record));
  }

  [[nodiscard]] SourceRecord record_of(const DifferingRow& row) const {
    const auto* sent = std::get_if<Record>(&(row.*place_));
    const Record& record = sent != nullptr ? *sent : fetched_.at(std::get<RowId>(row.*place_));
    return FailingRow(table_, check_, read_, record).source_record();
  }

 private:
  const PlannedTable& table_;
  const PlannedCheck& check_;
  Measure read_;
  DifferingRow::Place DifferingRow::* place_;
  std::map<RowId, Record> fetched_;
};

class Display {
 public:
  Display(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check, const Match& match)
      : match_(match),
        ours_(table, check, {match}, &DifferingRow::ours),
        theirs_(suite.tables[match.other.position], check,
                {Match{.keys = match.other.keys, .values = match.other.values}}, &DifferingRow::theirs) {
    for (const auto* pairs : {&match.terms->keys, &match.terms->values}) {
      for (const MatchTerms::Pair& names : *pairs) our_spellings_[names.theirs] = names.ours;
    }
  }

  std::vector<SourceRecord> records_of(const std::vector<const DifferingRow*>& rows, const Resources& resources) {
    ours_.fetch(rows, resources);
    theirs_.fetch(rows, resources);
    std::vector<SourceRecord> records;
    for (const DifferingRow* row : rows) records.push_back(record_of(*row));
    return records;
  }

 private:
  /// The cells that changed, or else the key.
  [[nodiscard]] std::vector<std::string> highlight_of(const DifferingRow& row) const {
    std::vector<std::string> names;
    for (const size_t column : row.columns) names.push_back(match_.terms->values[column].ours);
    if (row.change == RowChange::Changed) return names;
    for (const MatchTerms::Pair& key : match_.terms->keys) names.push_back(key.ours);
    return names;
  }

  [[nodiscard]] SourceRecord our_record(const DifferingRow& row, const char* role) const {
    SourceRecord record = ours_.record_of(row);
    record.role = role;
    record.highlight = highlight_of(row);
    return record;
  }

  /// Under our names for its columns, so that they line up.
  [[nodiscard]] SourceRecord their_record(const DifferingRow& row, const char* role) const {
    SourceRecord record = theirs_.record_of(row);
    for (auto& [name, cell] : record.values) {
      if (const auto ours = our_spellings_.find(name); ours != our_spellings_.end()) name = ours->second;
    }
    record.role = role;
    record.highlight = highlight_of(row);
    record.table = match_.other.name;
    return record;
  }

  [[nodiscard]] SourceRecord record_of(const DifferingRow& row) const {
    switch (row.change) {
      case RowChange::Changed: {
        SourceRecord record = our_record(row, "new");
        record.beside.push_back(their_record(row, "old"));
        return record;
      }
      case RowChange::Added:
        return our_record(row, "added");
      case RowChange::Removed:
        return their_record(row, "removed");
      case RowChange::RepeatedInOurs:
        return our_record(row, "repeated");
      case RowChange::RepeatedInTheirs:
        return their_record(row, "repeated");
    }
    unreachable();
  }

  const Match& match_;
  ShownSide ours_;
  ShownSide theirs_;
  std::map<std::string, std::string> our_spellings_;
};

}  // namespace

void add_differing_rows(const PlannedSuite& suite, const PlannedTable& table, const std::vector<Verdict>& verdicts,
                        const Resources& resources, std::vector<Anomaly>& anomalies) {
  for (size_t i = 0; i < verdicts.size(); ++i) {
    const Differences* found = verdicts[i].finding ? differences_in(*verdicts[i].metrics[0]) : nullptr;
    if (found == nullptr) continue;
    const PlannedCheck& check = table.checks[i];
    const auto shape = std::ranges::find_if(
        anomalies, [&](const Anomaly& anomaly) { return anomaly.failed_checks[0].check == check.check->name; });
    SLUICE_ASSERT(shape != anomalies.end());
    Display display(suite, table, check, *suite.plan.measures[check.measures[0]].as<Match>());
    shape->source_records = display.records_of(choose(found->examples, suite.max_source_records), resources);
  }
}

}  // namespace sluice
