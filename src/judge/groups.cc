#include "judge/groups.h"

#include <algorithm>
#include <cmath>

#include "judge/second_scan.h"
#include "measure/grouping.h"
#include "plan/group_test.h"
#include "suite/tolerance.h"

namespace sluice {
namespace {

constexpr size_t kMostInMessage = 5;
constexpr size_t kLongestKeyPart = 80;
constexpr const char* kNothingAsserted = "no record was asserted";

std::string shown(const Cell& cell) {
  if (cell.kind == Cell::Kind::Missing) return "<missing>";
  const std::string start(first_code_points(cell.text, kLongestKeyPart));
  if (start.size() < cell.text.size()) return start + "…";
  const bool needs_quotes = start.empty() || trim_unicode(start).size() < start.size();
  return needs_quotes ? quote(start) : start;
}

/// What a measure comes to where there are no rows.
Metric metric_of_nothing(const Measure& measure) {
  if (measure.is<Uniqueness>()) return {.own = Clashes{}};
  return {.own = measure.counts_rows_only() ? Figure(Value::integer(0)) : Figure()};
}

bool has_no_figure(const FailedGroup& group) { return std::isinf(group.distance); }

/// A number that grows as a time recedes.
double seconds_before_year_10000(const Value& time) {
  constexpr double kYear10000 = 253402300800;
  return kYear10000 - static_cast<double>(time.exact) / kNanosPerSecond;
}

class GroupAssessor {
 public:
  GroupAssessor(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& planned, const Metric& metric)
      : suite_(suite),
        table_(table),
        planned_(planned),
        claim_(planned.check->claim),
        measure_(suite.plan.measures[planned.measures[0]]),
        grouping_(*measure_.grouping),
        metric_(metric),
        outcome_(*metric.groups) {}

  [[nodiscard]] Assessment assess() const {
    Assessment assessment = counts_rows() ? assess_rows(table_, planned_, metric_) : Assessment{};
    Figures& figures = assessment.figures;
    figures.counts.emplace_back("groups", outcome_.groups);
    figures.counts.emplace_back("failed_groups", outcome_.failed_groups);
    for (const FailedGroup& group : outcome_.worst) {
      if (figures.worst_groups.size() < suite_.max_source_records) figures.worst_groups.push_back(result_of(group));
    }
    if (counts_rows()) {
      // Each group has a limit of its own, so the whole has none.
      if (RowTolerance(*planned_.check).allows_any()) figures.limits.reset();
      assessment.finding = finding_of_rows(figures.worst_groups);
      if (lacks_a_figure()) figures.extent = extent_of_groups(figures);
    } else {
      assessment.lacks_rows = outcome_.groups == 0;
      figures.is_of_values = planned_.masked || has_figures_of_values();
      assessment.finding = finding_of_figures(figures.worst_groups);
      figures.extent = extent_of_groups(figures);
    }
    if (const std::optional<FigureUnreadable> unreadable = find_unreadable()) {
      assessment.finding = *unreadable;
      figures.extent.reset();
    }
    return assessment;
  }

 private:
  [[nodiscard]] bool counts_rows() const { return planned_.check->rule->scope != Rule::Scope::Table; }
  /// Whether some group is absent, or has nothing to judge.
  [[nodiscard]] bool lacks_a_figure() const { return std::ranges::any_of(outcome_.worst, has_no_figure); }

  [[nodiscard]] bool is_masked(size_t part) const { return is_masked_key(suite_, measure_, part); }

  [[nodiscard]] Judgement judgement_of(const std::vector<Metric>& metrics) const {
    std::vector<const Metric*> own;
    for (const Metric& metric : metrics) own.push_back(&metric);
    if (grouping_.other_lists_groups) own.pop_back();
    return claim_.judge(facts_for(suite_, table_, planned_, {}, std::move(own)));
  }

  [[nodiscard]] bool has_figures_of_values() const {
    const auto reveals = [&](const FailedGroup& group) {
      return !group.is_absent && judgement_of(group.metrics).observed.reveals_values();
    };
    return std::ranges::any_of(outcome_.worst, reveals);
  }

  [[nodiscard]] GroupResult result_of(const FailedGroup& group) const {
    GroupResult result;
    for (size_t i = 0; i < group.key.size(); ++i)
      result.key.emplace_back(claim_.group_by[i],
                              is_masked(i) ? Cell{Cell::Kind::Masked, std::string(kMasked)} : group.key[i]);
    if (group.is_absent) {
      result.message = format("no record is there, though {} lists it", grouping_.other->name);
    } else if (counts_rows()) {
      result.asserted_rows = group.metrics[0].asserted;
      result.failed_rows = group.metrics[0].failed;
      result.message = format("{} of {} failed", *result.failed_rows, counted(*result.asserted_rows, "record"));
      if (has_no_figure(group)) result.message = kNothingAsserted;
    } else {
      const Judgement judgement = judgement_of(group.metrics);
      result.observed = shown_figure(judgement.observed, planned_.masked);
      if (judgement.expected)
        result.expected = shown_figure({*judgement.expected, judgement.observed.origin}, planned_.masked);
      result.message = failure_of(group, judgement);
    }
    return result;
  }

  [[nodiscard]] std::string failure_of(const FailedGroup& group, const Judgement& judgement) const {
    if (judgement.holds) {
      const auto is_unreadable = [](const Metric& metric) { return metric.unreadable > 0; };
      return std::ranges::any_of(group.metrics, is_unreadable) ? "a value cannot be read" : kNothingAsserted;
    }
    if (!grouping_.other || grouping_.other_lists_groups) return judgement.failure;
    const auto lacking = [&](const std::string& table) {
      return format("{} ({} has no such key)", judgement.failure, table);
    };
    if (group.metrics.front().selected() == 0) return lacking(table_.spec.name);
    return group.metrics.back().selected() == 0 ? lacking(grouping_.other->name) : judgement.failure;
  }

  /// `2 of 5 groups of country fail`.
  [[nodiscard]] std::string count_of_failed() const {
    return format("{} of {} of {} {}", outcome_.failed_groups, counted(outcome_.groups, "group"),
                  key_name(claim_.group_by), outcome_.failed_groups == 1 ? "fails" : "fail");
  }

  [[nodiscard]] std::string with_worst_named(const std::vector<GroupResult>& worst) const {
    std::vector<std::string> named;
    for (const GroupResult& group : worst) {
      if (named.size() < kMostInMessage) named.push_back(format("for {}, {}", name_of_group(group), group.message));
    }
    if (named.empty()) return count_of_failed();
    if (const uint64_t more = outcome_.failed_groups - named.size(); more > 0)
      named.push_back(format("and {} more", more));
    return format("{}: {}", count_of_failed(), join(named, "; "));
  }

  [[nodiscard]] std::optional<Finding> finding_of_rows(const std::vector<GroupResult>& worst) const {
    if (outcome_.failed_groups == 0) return std::nullopt;
    // Setting rows aside cannot bring in a group, or a value.
    if (lacks_a_figure()) return FigureRejected{with_worst_named(worst), count_of_failed()};
    return RowsFailed{metric_.failed, metric_.asserted, metric_.unreadable, count_of_failed(), with_worst_named(worst)};
  }

  [[nodiscard]] std::optional<Finding> finding_of_figures(const std::vector<GroupResult>& worst) const {
    if (outcome_.failed_groups > 0) return FigureRejected{with_worst_named(worst), count_of_failed()};
    if (outcome_.groups > 0 || passes_with_no_rows()) return std::nullopt;
    return FigureRejected{format("no record makes a group of {}", key_name(claim_.group_by))};
  }

  /// A check that a table with no rows would fail is not passed by having no groups.
  [[nodiscard]] bool passes_with_no_rows() const {
    std::vector<Metric> metrics;
    for (const Measure* part : grouping_.parts(measure_)) metrics.push_back(metric_of_nothing(*part));
    if (grouping_.other) metrics.push_back(metric_of_nothing(grouping_.measure_of_other()));
    return !grouping_.test(metrics);
  }

  /// A row that cannot be read fails as one of its group, but no figure may leave it out.
  [[nodiscard]] std::optional<FigureUnreadable> find_unreadable() const {
    for (size_t i = counts_rows() ? 1 : 0; i < outcome_.totals.size(); ++i) {
      const Metric& total = outcome_.totals[i];
      if (total.unreadable == 0) continue;
      const bool is_of_other = grouping_.other && i + 1 == outcome_.totals.size();
      return FigureUnreadable{is_of_other ? grouping_.other->name : table_.spec.name, total.unreadable, total.asserted};
    }
    return std::nullopt;
  }

  /// A waiver is held to how many groups fail, to the furthest of them, and to the same groups if all can be named.
  [[nodiscard]] Extent extent_of_groups(const Figures& figures) const {
    std::vector<std::string> faults;
    if (figures.worst_groups.size() == outcome_.failed_groups && !has_masked_key()) {
      for (const FailedGroup& group : outcome_.worst) std::ranges::move(faults_of(group), std::back_inserter(faults));
    }
    Extent extent = extent_of_faults(faults);
    extent.kind = extents::kFailedGroups;
    extent.figure = std::to_string(outcome_.failed_groups);
    extent.lacks_a_figure = lacks_a_figure();
    const auto furthest = std::ranges::find_if_not(outcome_.worst, has_no_figure);
    if (furthest != outcome_.worst.end()) {
      extent.furthest = to_text(Value::floating(lasting_distance_of(*furthest)));
    } else if (outcome_.worst.size() == outcome_.failed_groups) {
      extent.furthest = "0";
    }
    return extent;
  }

  [[nodiscard]] bool has_masked_key() const {
    for (size_t part = 0; part < grouping_.keys.size(); ++part) {
      if (is_masked(part)) return true;
    }
    return false;
  }

  /// The group with each way in which it fails: on which side, or for want of which value.
  [[nodiscard]] std::vector<std::string> faults_of(const FailedGroup& group) const {
    std::string key;
    for (const Cell& cell : group.key)
      key += to_json({cell.kind == Cell::Kind::Missing ? cell.kind : Cell::Kind::Text, cell.text});
    if (has_no_figure(group)) return {key + "no figure"};
    if (counts_rows()) return {key};
    Extent own = judgement_of(group.metrics).extent.value();
    if (own.faults.empty()) return {key + (own.lower_is_worse ? "low" : "high")};
    for (std::string& fault : own.faults) fault.insert(0, key);
    return own.faults;
  }

  /// Data that stands still only grows older, so it is held to its newest time and not to its age.
  [[nodiscard]] double lasting_distance_of(const FailedGroup& group) const {
    if (counts_rows() || planned_.masked) return group.distance;
    const Judgement judgement = judgement_of(group.metrics);
    const bool is_an_age = judgement.extent.value().kind == extents::kNewest;
    return is_an_age ? seconds_before_year_10000(judgement.observed.value) : group.distance;
  }

  const PlannedSuite& suite_;
  const PlannedTable& table_;
  const PlannedCheck& planned_;
  const Claim& claim_;
  const Measure& measure_;
  const Grouping& grouping_;
  const Metric& metric_;
  const GroupOutcome& outcome_;
};

}  // namespace

std::string name_of_group(const GroupResult& group) {
  std::vector<std::string> parts;
  for (const auto& [field, cell] : group.key) parts.push_back(shown(cell));
  return key_name(parts);
}

Assessment assess_groups(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                         const Metric& metric) {
  return GroupAssessor(suite, table, check, metric).assess();
}

std::vector<RowId> rows_of_worst_groups(const Check& check, const Metric& metric, size_t most) {
  if (!metric.groups || !RowTolerance(check).allows_any()) return {};
  std::vector<RowId> rows;
  for (const FailedGroup& group : metric.groups->worst) {
    if (group.first_failed && rows.size() < most) rows.push_back(*group.first_failed);
  }
  std::ranges::sort(rows);
  return rows;
}

Finding without_cells(Finding finding) {
  if (auto* rows = std::get_if<RowsFailed>(&finding)) rows->groups_named = rows->groups;
  auto* figure = std::get_if<FigureRejected>(&finding);
  if (figure != nullptr && !figure->reason_without_cells.empty()) figure->reason = figure->reason_without_cells;
  return finding;
}

}  // namespace sluice
