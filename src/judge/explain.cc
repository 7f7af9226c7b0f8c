#include "judge/explain.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "judge/differing_rows.h"
#include "judge/exposure.h"
#include "judge/failing_row.h"
#include "judge/groups.h"
#include "judge/neighbour_faults.h"
#include "measure/query_terms.h"
#include "measure/sequence.h"

namespace sluice {
namespace {

/// The rows of a quarantined check are those that it sets aside.
const Metric& rows_to_show(const Verdict& verdict) {
  return verdict.set_aside != nullptr ? *verdict.set_aside : *verdict.metrics[0];
}

/// The first rows at fault. For a rule about the table, those are only the rows that could not be read.
std::vector<RowId> example_rows(const Check& check, const Verdict& verdict, size_t most) {
  if (!verdict.has_failing_rows()) return {};
  const Metric& metric = *verdict.metrics[0];
  if (check.rule->scope == Rule::Scope::Table && metric.unreadable != metric.failed) return {};
  const Metric& shown = rows_to_show(verdict);
  std::vector<RowId> ids = rows_of_worst_groups(check, shown, most);
  if (ids.empty() || verdict.set_aside != nullptr) ids = shown.failed_rows.first(most);
  for (const Record& record : shown.examples) ids.push_back(record.id);
  return ids;
}

/// The row that a failing one is at odds with, for a rule about the order of rows.
std::optional<RowId> neighbour_of(RowId row, const Verdict& verdict) {
  const Neighbours* neighbours = neighbours_in(rows_to_show(verdict));
  return neighbours != nullptr ? neighbours->neighbour_of(row) : std::nullopt;
}

/// Each row that a table's verdicts show or quote. A database has sent its own with the metrics.
std::map<RowId, Record> fetch_examples(const PlannedTable& table, const std::vector<Verdict>& verdicts, size_t most,
                                       const Resources& resources) {
  std::map<RowId, Record> records;
  std::set<RowId> wanted;
  for (size_t i = 0; i < verdicts.size(); ++i) {
    const Verdict& verdict = verdicts[i];
    if (!verdict.has_failing_rows()) continue;
    for (const Record& record : rows_to_show(verdict).examples) records.emplace(record.id, record);
    if (const Neighbours* neighbours = neighbours_in(rows_to_show(verdict))) {
      for (const Record& record : neighbours->records) records.emplace(record.id, record);
    }
    if (verdict.metrics[0]->first_unreadable) wanted.insert(*verdict.metrics[0]->first_unreadable);
    for (const RowId id : example_rows(*table.checks[i].check, verdict, most)) {
      wanted.insert(id);
      if (const std::optional<RowId> neighbour = neighbour_of(id, verdict)) wanted.insert(*neighbour);
    }
  }
  std::erase_if(wanted, [&](RowId id) { return records.contains(id); });
  for (Record& record : table.data->fetch(std::vector(wanted.begin(), wanted.end()), resources))
    records.emplace(record.id, std::move(record));
  return records;
}

/// A check with a tolerance fails as a whole, so no one row is an anomaly.
bool yields_record_anomalies(const Check& check) {
  return check.rule->scope == Rule::Scope::Row && !check.coverage && !check.max_failed_rows;
}

std::string tolerance_of(const Check& check) {
  if (check.coverage) return "coverage " + check.coverage->text;
  return check.max_failed_rows.value_or(0) > 0 ? format("max_failed_rows {}", *check.max_failed_rows) : "";
}

void add_highlights(std::vector<std::string> names, SourceRecord& record) {
  const std::unordered_set<std::string> known(record.highlight.begin(), record.highlight.end());
  for (std::string& name : names) {
    if (!known.contains(name)) record.highlight.push_back(std::move(name));
  }
}

void put_beside(SourceRecord& record, SourceRecord neighbour) {
  neighbour.role = "previous";
  neighbour.highlight = record.highlight;
  record.beside.push_back(std::move(neighbour));
}

/// Gathers the anomalies of one table, check by check.
class Explainer {
 public:
  Explainer(const PlannedSuite& suite, const PlannedTable& table, uint64_t rows, std::map<RowId, Record> records)
      : suite_(suite), table_(table), rows_(rows), records_(std::move(records)) {}

  CheckResult explain(const PlannedCheck& planned, const Verdict& verdict) {
    const Check& check = *planned.check;
    if (!verdict.finding) return result_of(suite_, table_, planned, verdict);
    const Metric& metric = *verdict.metrics[0];
    const std::vector<RowId> examples = example_rows(check, verdict, suite_.plan.examples);
    const Evidence evidence = evidence_in(planned, metric, examples);
    CheckResult result = result_of(suite_, table_, planned, verdict, evidence);
    note_gaps(planned, verdict, examples, result);

    const auto* failed = std::get_if<RowsFailed>(&*verdict.finding);
    const bool by_record = failed != nullptr && yields_record_anomalies(check) && !examples.empty();
    if (by_record) add_record_anomalies(planned, examples, statement_of(*failed, check, evidence));
    const bool each_row_is_told = by_record && metric.failed <= suite_.max_record_anomalies;
    if (!each_row_is_told) add_shape_anomaly(planned, verdict, examples, result.message);
    return result;
  }

  [[nodiscard]] std::vector<Record> rows_of_anomalies() const {
    std::vector<Record> rows;
    for (const auto& [id, anomaly] : by_row_) rows.push_back(records_.at(id));
    return rows;
  }

  /// The Record Anomalies in row order, and then the Shape Anomalies.
  std::vector<Anomaly> take_anomalies() {
    std::vector<Anomaly> all;
    for (auto& [id, anomaly] : by_row_) {
      const std::optional<uint64_t>& row = anomaly.source_records[0].row;
      const std::string subject = row ? format("Record {}", *row) : "A record";
      anomaly.description =
          format("{} in {} failed {}", subject, table_.spec.name, counted(anomaly.failed_checks.size(), "check"));
      all.push_back(std::move(anomaly));
    }
    std::ranges::move(shapes_, std::back_inserter(all));
    return all;
  }

 private:
  [[nodiscard]] FailingRow row(const PlannedCheck& check, RowId id) const {
    return {table_, check, suite_.plan.measures[check.measures[0]], records_.at(id)};
  }

  [[nodiscard]] const Sequence* sequence_of(const PlannedCheck& check) const {
    return suite_.plan.measures[check.measures[0]].as<Sequence>();
  }

  [[nodiscard]] RowAtOdds with_neighbour(RowId id, const Verdict& verdict) const {
    const std::optional<RowId> neighbour = neighbour_of(id, verdict);
    return {&records_.at(id), neighbour ? &records_.at(*neighbour) : nullptr};
  }

  void note_gaps(const PlannedCheck& check, const Verdict& verdict, const std::vector<RowId>& examples,
                 CheckResult& result) const {
    const Neighbours* found = neighbours_in(*verdict.metrics[0]);
    if (found == nullptr) return;
    std::vector<RowAtOdds> pairs;
    for (const RowId id : examples) pairs.push_back(with_neighbour(id, verdict));
    const std::string note = note_missing_values(pairs, *sequence_of(check), *found, table_.masks);
    if (note.empty()) return;
    result.notes.push_back(note);
    result.exposure->of_cells.push_back({note, counted(found->gaps, "gap")});
  }

  /// Of a row that the scan could not read.
  [[nodiscard]] std::string cause_in(const PlannedCheck& check, RowId id) const {
    std::string cause = row(check, id).unreadable_cause();
    if (!cause.empty()) return cause;
    const Claim& claim = check.check->claim;
    const std::string fields = join_words(claim.fields.empty() ? claim.group_by : claim.fields, "or");
    if (const Sequence* sequence = sequence_of(check))
      return format("{} is not {}", fields, sequence->terms->what_it_reads());
    // The fetched row does not show why, as when JSON has the key only in another case.
    return format("{} has no readable value", fields);
  }

  [[nodiscard]] Evidence evidence_in(const PlannedCheck& check, const Metric& metric, std::vector<RowId> rows) const {
    Evidence evidence;
    if (metric.first_unreadable) {
      rows.push_back(*metric.first_unreadable);
      evidence.unreadable = {cause_in(check, *metric.first_unreadable), metric.unreadable, metric.asserted};
      if (const Sequence* sequence = sequence_of(check))
        evidence.reading_note = note_unread_value(records_.at(*metric.first_unreadable), *sequence, table_.masks);
    }
    for (const RowId id : rows) {
      FailingRow failing = row(check, id);
      if (evidence.remark.empty()) evidence.remark = failing.remark();
      if (evidence.reading_note.empty()) evidence.reading_note = failing.reading_note();
    }
    return evidence;
  }

  /// `statement` is what the check's own message says of them all.
  void add_record_anomalies(const PlannedCheck& check, const std::vector<RowId>& examples,
                            const std::string& statement) {
    const size_t count = std::min(examples.size(), suite_.max_record_anomalies);
    for (size_t i = 0; i < count; ++i) {
      FailingRow failing = row(check, examples[i]);
      Anomaly& anomaly = by_row_.try_emplace(examples[i], Anomaly::Type::Record).first->second;
      if (anomaly.source_records.empty()) anomaly.source_records.push_back(failing.source_record());
      const std::string message = failing.message();
      FailedCheck& failed =
          anomaly.failed_checks.emplace_back(check.check->name, message, !message.starts_with(statement));
      std::string standard = check.check->message_field.empty() ? message : failing.standard_message();
      if (standard != message) failed.standard_message = std::move(standard);
      add_highlights(failing.highlight(), anomaly.source_records[0]);
    }
  }

  void add_shape_anomaly(const PlannedCheck& check, const Verdict& verdict, const std::vector<RowId>& examples,
                         const std::string& message) {
    const Metric& metric = *verdict.metrics[0];
    Anomaly& shape = shapes_.emplace_back(Anomaly::Type::Shape);
    const bool counts_rows = check.check->rule->scope != Rule::Scope::Table && metric.failed > 0;
    if (counts_rows)
      shape.description = format("{} of {} records ({}) in ", metric.failed, rows_, percentage(metric.failed, rows_));
    shape.description += table_.spec.name + " failed 1 check";
    shape.failed_checks = {{check.check->name, message}};
    const size_t count = std::min(examples.size(), suite_.max_source_records);
    for (size_t i = 0; i < count; ++i) {
      FailingRow failing = row(check, examples[i]);
      SourceRecord& record = shape.source_records.emplace_back(failing.source_record());
      record.highlight = failing.highlight();
      const RowAtOdds pair = with_neighbour(examples[i], verdict);
      if (const Sequence* sequence = sequence_of(check)) record.role = role_of(pair, *sequence);
      for (const KeysInBatch& other : check.taken) {
        if (record.role.empty() && other.rows.contains(examples[i])) record.role = "also in " + other.batch;
      }
      if (pair.neighbour != nullptr) put_beside(record, row(check, pair.neighbour->id).source_record());
    }
    if (const auto* returned = std::get_if<std::shared_ptr<const QueryRows>>(&metric.own)) {
      for (const NamedCells& cells : (*returned)->first) shape.source_records.push_back({.values = cells});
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

CheckResult result_of(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& planned,
                      const Verdict& verdict, const Evidence& evidence) {
  const Check& check = *planned.check;
  CheckResult result{.name = check.name,
                     .rule = std::string(check.rule->name),
                     .fields = check.claim.fields,
                     .description = check.description,
                     .filter = check.filter_text,
                     .status = verdict.status,
                     .success = verdict.holds(),
                     .error = verdict.error,
                     .explained_by = verdict.explained_by,
                     .asserted_rows = verdict.figures.asserted_rows,
                     .failed_rows = verdict.figures.failed_rows,
                     .counts = verdict.figures.counts,
                     .observed = verdict.figures.observed,
                     .limits = verdict.figures.limits,
                     .tolerance = tolerance_of(check),
                     .notes = verdict.notes,
                     .waiver = verdict.waiver,
                     .id = check.spec.id,
                     .extent = verdict.figures.extent,
                     .exposure = exposure_of(suite, table, planned, verdict, evidence),
                     .group_by = check.claim.group_by,
                     .worst_groups = verdict.figures.worst_groups,
                     .changed_columns = verdict.figures.changed_columns,
                     .owner = check.owner,
                     .tags = check.tags,
                     .figures = verdict.figures.watched};
  if (result.extent && planned.masked && verdict.figures.is_of_values) result.extent->figure.clear();
  if (verdict.finding) result.message = message_of(*verdict.finding, check, evidence);
  if (!evidence.reading_note.empty()) result.notes.push_back(evidence.reading_note);
  return result;
}

WordedTable explain(const PlannedSuite& suite, const PlannedTable& table, uint64_t rows,
                    const std::vector<Verdict>& verdicts, const Resources& resources) {
  Explainer explainer(suite, table, rows, fetch_examples(table, verdicts, suite.plan.examples, resources));
  WordedTable worded;
  for (size_t i = 0; i < verdicts.size(); ++i) worded.checks.push_back(explainer.explain(table.checks[i], verdicts[i]));
  worded.rows = explainer.rows_of_anomalies();
  worded.anomalies = explainer.take_anomalies();
  add_differing_rows(suite, table, verdicts, resources, worded.anomalies);
  return worded;
}

}  // namespace sluice
