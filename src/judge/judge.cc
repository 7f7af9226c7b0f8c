#include "judge/judge.h"

#include <algorithm>
#include <unordered_map>

#include "base/assert.h"
#include "judge/assess.h"
#include "judge/groups.h"
#include "judge/monitors.h"
#include "judge/null_words.h"
#include "judge/second_scan.h"
#include "judge/waive.h"

namespace sluice {
namespace {

/// Only rows that are at fault can be set aside.
Status status_of_failure(const Check& check, const Finding& finding) {
  switch (check.on_fail) {
    case OnFail::Fail:
      return Status::Failed;
    case OnFail::Warn:
      return Status::Warned;
    case OnFail::Quarantine:
      return std::holds_alternative<RowsFailed>(finding) ? Status::Quarantined : Status::Failed;
  }
  unreachable();
}

/// The rule's own finding, or that the check selected no rows where it should have.
std::optional<Finding> finding_of(const Check& check, const Assessment& assessment, uint64_t nearly_selected) {
  if (nearly_selected > 0) return FilterNearlyMatches{nearly_selected};
  if (assessment.finding) return assessment.finding;
  const bool wants_rows = assessment.lacks_rows && !assessment.caveat && check.require_rows == true;
  if (wants_rows) return NothingAsserted{};
  return std::nullopt;
}

Status status_of(const Check& check, const Assessment& assessment, const std::optional<Finding>& finding) {
  if (finding) return status_of_failure(check, *finding);
  if (assessment.caveat) return Status::Warned;
  if (assessment.is_learning) return Status::Learning;
  return assessment.lacks_rows ? Status::NoRows : Status::Passed;
}

/// Whether a report counts it as a warning that `--strict` does not allow.
bool is_warning(const Check& check, Status status, bool table_is_empty) {
  if (status == Status::Warned) return true;
  // An empty table is judged by its `row_count` alone.
  return status == Status::NoRows && !table_is_empty && check.require_rows != false;
}

/// `--strict` fails a warning, which must then have a finding.
void fail_warning(const Assessment& assessment, Verdict& verdict) {
  if (verdict.status == Status::NoRows) {
    verdict.finding = NothingAsserted{};
  } else if (!verdict.finding) {
    SLUICE_ASSERT(assessment.caveat);
    verdict.finding = NotYetJudged{*assessment.caveat};
    std::erase(verdict.notes, *assessment.caveat);
    // Its scan does not pass now, so without help there would never be a baseline.
    verdict.notes.emplace_back("`sluice history --accept SCAN` makes a scan the baseline");
  }
  verdict.notes.emplace_back("this is only a warning, but `--strict` closes the gate on it");
  verdict.status = Status::Failed;
}

class Judge {
 public:
  Judge(const PlannedSuite& suite, const Plan& plan, const ScanMetrics& metrics, const Baselines& baselines,
        const Resources& resources)
      : suite_(suite), metrics_(metrics), baselines_(baselines), second_(suite, plan, metrics, baselines, resources) {}

  [[nodiscard]] Verdict verdict_of(size_t table, const PlannedCheck& planned) const {
    const Check& check = *planned.check;
    Verdict verdict;
    for (const size_t measure : planned.measures) verdict.metrics.push_back(&metrics_.measures[measure]);
    if (std::optional<std::string> error = error_of(planned)) {
      verdict.error = std::move(*error);
      return verdict;
    }

    const Assessment assessment = assess(suite_.tables[table], planned, verdict.metrics);
    const uint64_t nearly_selected = second_.nearly_selected(planned);
    verdict.finding = finding_of(check, assessment, nearly_selected);
    verdict.status = status_of(check, assessment, verdict.finding);
    verdict.figures = assessment.figures;
    verdict.absent_fields = assessment.absent_fields;
    verdict.notes = notes_of(planned, assessment);

    const bool table_is_empty = metrics_.tables[table].rows == 0;
    if (nearly_selected > 0)
      verdict.notes.emplace_back("if only this exact spelling is meant, write `require_rows: false`");
    if (check.added && check.claim.fewest_rows && table_is_empty && verdict.finding)
      verdict.notes.emplace_back("Sluice adds this check; to allow an empty table, write `row_count: {min: 0}`");
    if (suite_.strict && is_warning(check, verdict.status, table_is_empty)) fail_warning(assessment, verdict);
    verdict.figures.extent = extent_of(check, verdict, table_is_empty);
    return verdict;
  }

 private:
  /// Why the check has no verdict, if it has none.
  [[nodiscard]] std::optional<std::string> error_of(const PlannedCheck& planned) const {
    if (!planned.error.empty()) return planned.error;
    if (const Baseline& baseline = baseline_of(baselines_, planned); !baseline.error.empty()) return baseline.error;
    for (const size_t position : planned.measures) {
      const Metric& metric = metrics_.measures[position];
      if (!metric.error.empty()) return metric.error;
      const ScanMetrics::Scanned& scanned = metrics_.tables[suite_.plan.measures[position].table];
      if (!scanned.error.empty()) return scanned.error;
      std::optional<std::string> problem = contradiction_in(metric, scanned.rows);
      if (!problem) problem = too_many_to_watch(suite_.plan.measures[position], metric);
      if (problem) return format("{}{}: {}", planned.check->place, planned.check->name, *problem);
    }
    return second_.error(planned);
  }

  [[nodiscard]] Assessment assess(const PlannedTable& table, const PlannedCheck& check,
                                  std::vector<const Metric*> metrics) const {
    SLUICE_ASSERT(!metrics.empty());
    for (const Metric* further : second_.further(check)) metrics.push_back(further);
    Assessment assessment = assess_once(table, check, std::move(metrics), baselines_);
    if (assessment.finding) return assessment;
    return failure_with_words_as_text(table, check).value_or(std::move(assessment));
  }

  [[nodiscard]] Assessment assess_once(const PlannedTable& table, const PlannedCheck& check,
                                       std::vector<const Metric*> metrics, const Baselines& baselines) const {
    if (check.check->claim.watch) return assess_monitor(suite_, table, check, metrics, baseline_of(baselines, check));
    if (!check.check->claim.group_by.empty()) return assess_groups(suite_, table, check, *metrics[0]);
    if (check.check->rule->scope != Rule::Scope::Table) return assess_rows(table, check, *metrics[0]);
    return assess_figure(suite_, check, facts_for(suite_, table, check, baselines, std::move(metrics)));
  }

  /// A word such as `NA` in a filter's `IS NULL` may move a figure either way, and in a group's key it may make a gap
  /// or fill one, so the check must hold for both readings.
  [[nodiscard]] std::optional<Assessment> failure_with_words_as_text(const PlannedTable& table,
                                                                     const PlannedCheck& check) const {
    const std::optional<TextReading> reading = second_.text_reading(check);
    if (!reading) return std::nullopt;
    // Earlier scans took the word for a missing value, so their figures are no baseline for this one.
    Assessment assessment = assess_once(table, check, reading->metrics, {});
    if (!assessment.finding) return std::nullopt;
    // Only the first scan's rows can be shown or set aside.
    if (const auto* rows = std::get_if<RowsFailed>(&*assessment.finding))
      assessment.finding = FigureRejected{rows->groups_named, rows->groups};
    assessment.caveat.reset();
    assessment.notes.push_back(
        note_word_read_as_text(reading->column, reading->word, suite_.tables[reading->table].masks));
    return assessment;
  }

  [[nodiscard]] std::vector<std::string> notes_of(const PlannedCheck& check, const Assessment& assessment) const {
    std::vector<std::string> notes = check.notes;
    for (const size_t position : check.measures) {
      const Measure& measure = suite_.plan.measures[position];
      const Masks& own_masks = suite_.tables[measure.table].masks;
      std::vector<std::string> masked_in_others;
      for (const OtherTable* other : measure.others())
        std::ranges::copy(suite_.tables[other->position].masked_fields, std::back_inserter(masked_in_others));
      note_null_words(metrics_.measures[position], own_masks, Masks(masked_in_others), notes);
    }
    if (const uint64_t rows = second_.unreadable_in_other(check); rows > 0) {
      notes.push_back(format("`to_filter` cannot be read in {} of the other table; such a row helps no check to pass",
                             counted(rows, "row")));
    }
    notes.insert(notes.end(), assessment.notes.begin(), assessment.notes.end());
    if (assessment.caveat) notes.push_back(*assessment.caveat);
    return notes;
  }

  const PlannedSuite& suite_;
  const ScanMetrics& metrics_;
  const Baselines& baselines_;
  SecondScan second_;
};

/// For each field that a failed `schema` check found absent, folded, the name of the first such check.
std::unordered_map<std::string, std::string> fields_found_absent(const PlannedSuite& suite, const Verdicts& verdicts) {
  std::unordered_map<std::string, std::string> found_by;
  for (size_t table = 0; table < verdicts.size(); ++table) {
    for (size_t i = 0; i < verdicts[table].size(); ++i) {
      const Verdict& verdict = verdicts[table][i];
      if (verdict.status != Status::Failed) continue;
      for (const std::string& field : verdict.absent_fields)
        found_by.emplace(fold(field), suite.tables[table].checks[i].check->name);
    }
  }
  return found_by;
}

/// A check that lacks its column cannot run, but if a `schema` check failed for that column, the data is at fault.
Verdicts with_schema_blamed(const PlannedSuite& suite, Verdicts verdicts) {
  const std::unordered_map<std::string, std::string> found_by = fields_found_absent(suite, verdicts);
  if (found_by.empty()) return verdicts;
  for (size_t table = 0; table < verdicts.size(); ++table) {
    for (size_t i = 0; i < verdicts[table].size(); ++i) {
      const auto schema = found_by.find(fold(suite.tables[table].checks[i].absent_field));
      if (schema != found_by.end()) verdicts[table][i].explained_by = schema->second;
    }
  }
  return verdicts;
}

Verdicts with_waivers(const PlannedSuite& suite, const Baselines& baselines, Verdicts verdicts) {
  for (size_t table = 0; table < verdicts.size(); ++table) {
    for (size_t i = 0; i < verdicts[table].size(); ++i) {
      const PlannedCheck& check = suite.tables[table].checks[i];
      if (const auto& waiver = baseline_of(baselines, check).waiver) apply_waiver(*waiver, check, verdicts[table][i]);
    }
  }
  return verdicts;
}

}  // namespace

std::optional<std::string> contradiction_in(const Metric& metric, uint64_t rows) {
  const bool possible = metric.unreadable <= metric.failed && metric.failed <= metric.asserted &&
                        metric.asserted <= rows && metric.missing <= rows - metric.asserted;
  if (possible) return std::nullopt;
  return format(
      "its counts contradict each other ({} failed, {} asserted and {} missing, of {}), so the data changed while it "
      "was being measured, or Sluice has a fault",
      metric.failed, metric.asserted, metric.missing, counted(rows, "row"));
}

Verdicts judge(const PlannedSuite& suite, const Plan& plan, const ScanMetrics& metrics, const Baselines& baselines,
               const Resources& resources) {
  const Judge judge(suite, plan, metrics, baselines, resources);
  Verdicts verdicts(suite.tables.size());
  for (size_t table = 0; table < suite.tables.size(); ++table) {
    for (const PlannedCheck& check : suite.tables[table].checks)
      verdicts[table].push_back(judge.verdict_of(table, check));
  }
  return with_waivers(suite, baselines, with_schema_blamed(suite, std::move(verdicts)));
}

}  // namespace sluice
