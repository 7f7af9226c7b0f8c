// Turns failed checks and their first rows into anomalies.
#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "judge/failing_row.h"
#include "judge/judge.h"

namespace sluice {
namespace {

class Explainer {
 public:
  Explainer(const PlannedSuite& suite, const PlannedTable& table, uint64_t rows)
      : suite_(suite), table_(table), rows_(rows) {}

  std::vector<Anomaly> run(std::vector<Verdict>& verdicts, const Resources& resources) {
    fetch(verdicts, resources);
    for (size_t i = 0; i < verdicts.size(); ++i) {
      if (!verdicts[i].result.success && verdicts[i].result.status != Status::Error)
        explain(table_.checks[i], verdicts[i]);
    }
    std::vector<Anomaly> all;
    for (auto& [id, anomaly] : by_row_) {
      const SourceRecord& record = anomaly.source_records[0];
      anomaly.description = format("{} in {} failed {}", record.row ? format("Record {}", *record.row) : "A record",
                                   table_.spec.name, counted(anomaly.failed_checks.size(), "check"));
      all.push_back(std::move(anomaly));
    }
    std::ranges::move(shapes_, std::back_inserter(all));
    return all;
  }

 private:
  /// For a rule about the table, the only rows at fault are those that could not be read.
  [[nodiscard]] static bool shows_rows(const PlannedCheck& check, const Verdict& verdict) {
    if (!verdict.has_failing_rows()) return false;
    return check.check->rule->scope != Rule::Scope::Table ||
           verdict.measured[0]->unreadable == verdict.measured[0]->failed;
  }

  /// The rows of a quarantined check are those that it sets aside.
  [[nodiscard]] static const Metric& rows_to_show(const Verdict& verdict) {
    return verdict.set_aside != nullptr ? *verdict.set_aside : *verdict.measured[0];
  }

  [[nodiscard]] std::vector<RowId> first_rows(const Metric& measured) const {
    std::vector<RowId> ids = measured.failed_rows.first(suite_.plan.examples);
    for (const Record& record : measured.examples) ids.push_back(record.id);
    return ids;
  }

  void fetch(const std::vector<Verdict>& verdicts, const Resources& resources) {
    std::set<RowId> wanted;
    for (size_t i = 0; i < verdicts.size(); ++i) {
      if (!verdicts[i].has_failing_rows()) continue;
      const Metric& measured = *verdicts[i].measured[0];
      for (const Record& record : rows_to_show(verdicts[i]).examples) records_.emplace(record.id, record);
      if (measured.first_unreadable) wanted.insert(*measured.first_unreadable);
      if (!shows_rows(table_.checks[i], verdicts[i])) continue;
      for (const RowId id : first_rows(rows_to_show(verdicts[i]))) wanted.insert(id);
    }
    std::erase_if(wanted, [this](RowId id) { return records_.contains(id); });
    for (Record& record : table_.data->fetch(std::vector(wanted.begin(), wanted.end()), resources))
      records_.emplace(record.id, std::move(record));
  }

  [[nodiscard]] FailingRow row(const PlannedCheck& check, RowId id) const {
    return {table_, check, suite_.plan.measures[check.measures[0]], records_.at(id)};
  }

  /// Says in the message what could not be read, and what the rule has to say about the first rows.
  void complete_message(const PlannedCheck& check, const Metric& measured, const std::vector<RowId>& ids,
                        CheckResult& result) const {
    const Check& spec = *check.check;
    std::vector<RowId> looked_at = ids;
    if (measured.first_unreadable) {
      looked_at.push_back(*measured.first_unreadable);
      const std::string cause = row(check, *measured.first_unreadable).unreadable_cause();
      if (measured.unreadable == measured.failed || spec.rule->scope == Rule::Scope::Table) {
        result.message = format("{} in {} of {} asserted records{}", cause, measured.unreadable, measured.asserted,
                                filter_suffix(spec));
      } else {
        result.message += format(". {} of them cannot be read: {}", measured.unreadable, cause);
      }
    }
    std::string remark;
    std::string note;
    for (const RowId id : looked_at) {
      FailingRow failing = row(check, id);
      if (remark.empty()) remark = failing.remark();
      if (note.empty()) note = failing.reading_note();
    }
    if (!remark.empty()) result.message += ". " + remark;
    if (!note.empty()) result.notes.push_back(note);
  }

  void add_record_anomaly(const PlannedCheck& check, RowId id) {
    FailingRow failing = row(check, id);
    Anomaly& anomaly = by_row_.try_emplace(id, Anomaly::Type::Record).first->second;
    if (anomaly.source_records.empty()) anomaly.source_records.push_back(failing.source_record());
    anomaly.failed_checks.push_back({check.check->name, failing.message()});
    std::vector<std::string>& highlight = anomaly.source_records[0].highlight;
    const std::unordered_set<std::string> known(highlight.begin(), highlight.end());
    for (std::string& name : failing.highlight()) {
      if (!known.contains(name)) highlight.push_back(std::move(name));
    }
  }

  void explain(const PlannedCheck& check, Verdict& verdict) {
    const Check& spec = *check.check;
    const Metric& measured = *verdict.measured[0];
    const std::vector<RowId> ids =
        shows_rows(check, verdict) ? first_rows(rows_to_show(verdict)) : std::vector<RowId>();
    complete_message(check, measured, ids, verdict.result);
    const bool by_record =
        spec.rule->scope == Rule::Scope::Row && !spec.coverage && !spec.max_failed_rows && !ids.empty();
    for (size_t i = 0; by_record && i < std::min(ids.size(), suite_.max_record_anomalies); ++i)
      add_record_anomaly(check, ids[i]);
    if (by_record && measured.failed <= suite_.max_record_anomalies) return;

    const bool counts_rows = spec.rule->scope != Rule::Scope::Table && measured.failed > 0;
    const std::string share =
        counts_rows ? format("{} of {} records ({}) in ", measured.failed, rows_, percentage(measured.failed, rows_))
                    : "";
    Anomaly& shape = shapes_.emplace_back(Anomaly::Type::Shape, share + table_.spec.name + " failed 1 check");
    shape.failed_checks = {{spec.name, verdict.result.message}};
    for (size_t i = 0; i < std::min(ids.size(), suite_.max_source_records); ++i) {
      FailingRow failing = row(check, ids[i]);
      shape.source_records.emplace_back(failing.source_record()).highlight = failing.highlight();
    }
  }

  const PlannedSuite& suite_;
  const PlannedTable& table_;
  uint64_t rows_;
  std::map<RowId, Record> records_;
  std::map<RowId, Anomaly> by_row_;
  std::vector<Anomaly> shapes_;
};

}  // namespace

std::vector<Anomaly> explain(const PlannedSuite& suite, const PlannedTable& table, uint64_t rows,
                             std::vector<Verdict>& verdicts, const Resources& resources) {
  return table.data ? Explainer(suite, table, rows).run(verdicts, resources) : std::vector<Anomaly>();
}

}  // namespace sluice
