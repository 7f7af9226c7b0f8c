#include <re2/re2.h>

#include "base/suggest.h"
#include "expr/word_reading.h"
#include "measure/statistics/interpolate.h"
#include "suite/rules/chosen_figure.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

std::vector<const Statistic*> offered_statistics() {
  std::vector<const Statistic*> offered = all_statistics();
  std::erase_if(offered, [](const Statistic* statistic) { return statistic->operand == nullptr; });
  return offered;
}

ChosenFigure figure_chosen_by(const Node& node) {
  if (const std::optional<ChosenFigure> figure = figure_named(lower(node.as_text()))) return *figure;
  node.fail(format("`of` must be {} or a percentile from p1 to p99.9, not {}{}", join(offered_names(), ", "),
                   quote(node.text), offer_near_name(node.text, offered_names())));
}

Range bounds_of(const Statistic& statistic, const Arguments& arguments) {
  const Range range = arguments.range();
  if (statistic.yields == Statistic::Yields::Number && range.kind() != kAnyNumber) {
    std::vector<std::string> names;
    for (const Statistic* each : offered_statistics()) {
      if (each->yields == Statistic::Yields::Number) names.emplace_back(each->name);
    }
    arguments.fail(format("the bounds of a {} must be numbers", join_words(names, "or")));
  }
  return range;
}

Judgement judge_value(const std::string& subject, bool is_a_cell, const Range& range, const Facts& facts) {
  const Value figure = facts.figure();
  if (!figure.present()) {
    return Judgement::failed(
        {}, Side::Below,
        format("{} cannot be computed from {}", subject, counted(facts.metrics[0]->asserted, "value")));
  }
  if (range.holds(figure, facts.options.locale)) return Judgement::passed({figure});
  const std::string wanted = facts.masked ? "within its <masked> bounds" : range.describe();
  Judgement judgement = Judgement::failed({figure}, range.side_of(figure, facts.options.locale),
                                          format("{} is {}, not {}", subject, facts.show(figure), wanted));
  if (is_a_cell && !facts.masked) judgement.failure_without_cells = format("{} is not {}", subject, wanted);
  return judgement;
}

Judgement judge_share(const std::string& subject, const ShareRange& range, const Facts& facts) {
  // The first share that is out of range is reported, or else the last.
  Observed observed;
  for (size_t i = 0; i < facts.metrics.size(); ++i) {
    const Ratio ratio = facts.metrics[i]->figure().ratio();
    observed = {facts.figure(i), Observed::Origin::Share};
    if (ratio.whole == 0)
      return Judgement::failed(observed, Side::Below, format("{} cannot be computed from 0 records", subject));
    if (range.holds(ratio)) continue;
    return Judgement::failed(observed, range.side_of(ratio),
                             format("{} is {} ({} of {}), not {}", subject, range.show(ratio), ratio.part,
                                    counted(ratio.whole, "record"), range.describe()));
  }
  return Judgement::passed(observed);
}

/// A word such as `NA` does not help to reach a lower bound, but counts against an upper one.
std::vector<Measure> measures_of_share(const Statistic& statistic, const std::string& field,
                                       const Arguments& arguments) {
  const auto gives = [&](std::string_view key) { return arguments.find(key) != nullptr; };
  std::vector<Measure> measures;
  if (gives("min") || gives("exclusive_min")) {
    const ExprPtr with_words_as_text = with_words(column(field), WordReading::Text);
    measures.push_back(aggregate_of(statistic, statistic.operand(with_words_as_text, kAnyNumber)));
  }
  if (gives("max") || gives("exclusive_max"))
    measures.push_back(aggregate_of(statistic, statistic.operand(column(field), kAnyNumber)));
  return measures;
}

Claim build(const Arguments& arguments) {
  const auto [statistic, noun, quantile] = figure_chosen_by(arguments.get("of"));
  const std::string& field = arguments.field();
  const std::string subject = format("the {} of {}", noun, field);
  Claim claim{{field}};
  if (statistic.yields == Statistic::Yields::Share) {
    claim.judge = [subject, range = arguments.share_range()](const Facts& facts) {
      return judge_share(subject, range, facts).against(range.passing());
    };
    claim.distance = [range = arguments.share_range()](const GroupFacts& group) -> std::optional<double> {
      for (const Metric& metric : group.metrics) {
        const Ratio ratio = metric.figure().ratio();
        if (const auto distance = ratio.whole > 0 ? range.distance_of(ratio) : 1) return distance;
      }
      return std::nullopt;
    };
    claim.measures = measures_of_share(statistic, field, arguments);
    return claim;
  }
  const Range range = bounds_of(statistic, arguments);
  const bool is_a_cell = statistic.yields == Statistic::Yields::OneOfTheValues;
  claim.judge = [subject, is_a_cell, range](const Facts& facts) {
    return judge_value(subject, is_a_cell, range, facts).against(range.passing());
  };
  claim.measures = {{Aggregate{&statistic, statistic.operand(column(field), range.kind()), quantile}}};
  claim.distance = [range](const GroupFacts& group) { return range.distance_of(group.figure(), group.locale); };
  return claim;
}

std::string explain() {
  std::string text = "Missing values are left out, and with none left the check fails.";
  for (const Statistic* statistic : offered_statistics()) {
    if (!statistic->explanation.empty()) text += format(" {}", statistic->explanation);
  }
  return text;
}

}  // namespace

std::vector<std::string> offered_names() {
  std::vector<std::string> names;
  for (const Statistic* statistic : offered_statistics()) names.emplace_back(statistic->name);
  return names;
}

std::optional<ChosenFigure> figure_named(const std::string& word) {
  static const RE2 percentiles(kPercentiles);
  if (word == quantile_statistic().name) return ChosenFigure{quantile_statistic(), word, kWholeQuantile / 2};
  if (RE2::FullMatch(word, percentiles)) {
    const Value percent = parse_number(word.substr(1));
    const Int128 millionths = percent.exact * kWholeQuantile / 100 / power_of_ten(percent.scale);
    return ChosenFigure{quantile_statistic(), word, static_cast<uint32_t>(millionths)};
  }
  for (const Statistic* statistic : offered_statistics()) {
    if (statistic->name == word) return ChosenFigure{*statistic, std::string(statistic->noun)};
  }
  return std::nullopt;
}

Rule aggregate_rule() {
  using enum Parameter::Type;
  static const std::string explanation = explain();
  return {"aggregate",
          Rule::Scope::Table,
          "A figure over the column is in range.",
          explanation,
          {kField,
           {.name = "of",
            .type = Choice,
            .need = Parameter::Required,
            .help = "The figure: a percentile from `p1` to `p99.9`, or one with a name.",
            .choices = offered_names(),
            .other_choices = kPercentiles},
           threshold("min", Value, "The least figure that passes."),
           threshold("max", Value, "The greatest figure that passes."),
           threshold("exclusive_min", Value, "The figure must be above this."),
           threshold("exclusive_max", Value, "The figure must be below this.")},
          {"aggregate: {field: total, of: mean, min: 10}", "id,total\n1,5\n2,7\n",
           "the mean of total is 6, not at least 10"},
          build};
}

}  // namespace sluice
