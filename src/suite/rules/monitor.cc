#include <algorithm>

#include "base/suggest.h"
#include "expr/word_reading.h"
#include "measure/grouping.h"
#include "measure/statistics/interpolate.h"
#include "suite/choices.h"
#include "suite/rules/chosen_figure.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

using monitor::FigureKind;

constexpr WordsFor<monitor::Sensitivity, 3> kSensitivities = {{{"medium", monitor::Sensitivity::Medium},
                                                               {"low", monitor::Sensitivity::Low},
                                                               {"high", monitor::Sensitivity::High}}};

std::vector<std::string> watchable_names() {
  std::vector<std::string> names = {"row_count", "distinct_count", "distribution"};
  std::ranges::copy(offered_names(), std::back_inserter(names));
  return names;
}

FigureKind kind_of(const ChosenFigure& figure) {
  if (figure.statistic.yields == Statistic::Yields::Share) return FigureKind::Share;
  if (&figure.statistic == &min_statistic() || &figure.statistic == &max_statistic()) return FigureKind::Extreme;
  constexpr uint32_t kTail = kWholeQuantile / 20;
  const bool is_far_out = figure.quantile < kTail || figure.quantile > kWholeQuantile - kTail;
  return &figure.statistic == &quantile_statistic() && is_far_out ? FigureKind::Extreme : FigureKind::Level;
}

class Builder {
 public:
  explicit Builder(const Arguments& arguments) : arguments_(arguments) {
    if (arguments.find("group_by") != nullptr) claim_.group_by = arguments.fields("group_by");
    for (const std::string& field : claim_.group_by) groups_.push_back(with_words(column(field), WordReading::Text));
    if (const Node* node = arguments.find("sensitivity")) watch_.sensitivity = value_chosen_by(*node, kSensitivities);
  }

  Claim build() && {
    const Node& of = arguments_.get("of");
    for (const std::string& word : of.as_texts()) {
      if (std::ranges::count(watch_.subjects, lower(word), &Watch::Subject::of) == 0) add(lower(word), of);
    }
    if (watch_.subjects.empty()) of.fail("`of` must name a figure, such as row_count");
    if (claim_.fields.empty() && arguments_.find("field") != nullptr)
      arguments_.fail("`row_count` takes no `field`; to count the rows of each of its values, give it as `group_by`");
    claim_.watch = std::move(watch_);
    return std::move(claim_);
  }

 private:
  const std::string& field_for(const std::string& word) {
    if (arguments_.find("field") == nullptr) arguments_.fail(format("a monitor of {} needs `field`", word));
    claim_.fields = {arguments_.field()};
    return arguments_.field();
  }

  void add(const std::string& word, const Node& of) {
    if (word == "row_count") {
      add_figure({word, "the row count", FigureKind::Count}, aggregate_of(count_statistic()));
    } else if (word == "distinct_count") {
      add_distinct_count(word);
    } else if (word == "distribution") {
      add_distribution(word);
    } else if (const std::optional<ChosenFigure> figure = figure_named(word)) {
      const std::string& field = field_for(word);
      const Statistic& statistic = figure->statistic;
      add_figure({word, format("the {} of {}", figure->noun, field), kind_of(*figure)},
                 {Aggregate{&statistic, statistic.operand(column(field), kAnyNumber), figure->quantile}});
    } else {
      of.fail(format("`of` must be {} or a percentile from p1 to p99.9, not {}{}", join(watchable_names(), ", "),
                     quote(word), offer_near_name(word, watchable_names())));
    }
  }

  void add_distinct_count(const std::string& word) {
    const std::string& field = field_for(word);
    Uniqueness uniqueness{.keys = groups_, .nulls = Nulls::SkipAny, .group_parts = groups_.size()};
    uniqueness.keys.push_back(with_words(column(field), WordReading::Absent));
    add_figure({word, "the distinct count of " + field, FigureKind::Count}, {uniqueness});
  }

  void add_distribution(const std::string& word) {
    const std::string& field = field_for(word);
    Grouping grouping{.keys = groups_, .purpose = Grouping::Purpose::Distribution};
    grouping.keys.push_back(with_words(column(field), WordReading::Text));
    watch_.subjects.push_back({word, "the distribution of " + field, std::nullopt});
    claim_.measures.push_back(aggregate_of(count_statistic()));
    claim_.measures.back().grouping = std::make_shared<Grouping>(std::move(grouping));
  }

  void add_figure(Watch::Subject subject, Measure measure) {
    if (!groups_.empty())
      measure.grouping = std::make_shared<Grouping>(Grouping{.keys = groups_, .purpose = Grouping::Purpose::Census});
    watch_.subjects.push_back(std::move(subject));
    claim_.measures.push_back(std::move(measure));
  }

  const Arguments& arguments_;
  std::vector<ExprPtr> groups_;
  Watch watch_;
  Claim claim_;
};

Claim build(const Arguments& arguments) { return Builder(arguments).build(); }

}  // namespace

Rule monitor_rule() {
  using enum Parameter::Type;
  static const std::string figures =
      format("One figure or several: {}, or a percentile such as `p95`.", "`" + join(watchable_names(), "`, `") + "`");
  return {
      "monitor",
      Rule::Scope::Table,
      "A figure is like those of earlier batches.",
      "It learns from the history, has the status `learning` until it can judge, and only warns unless `on_fail` "
      "says otherwise. A table with no `batch` is compared with its earlier scans.",
      {{"of", Texts, Parameter::Required, figures},
       {"field", Field, Parameter::Optional, "The column, for any figure but `row_count`."},
       {"group_by", Fields, Parameter::Optional,
        "Columns whose values make groups of rows. Each group is compared with its own past."},
       {.name = "sensitivity",
        .type = Choice,
        .need = Parameter::Optional,
        .help = "How small a change is reported.",
        .choices = words_of(kSensitivities),
        .role = Parameter::Role::Threshold}},
      {.check = "monitor: {of: sum, field: total}",
       .csv = "month,total\n2026-01-01,50\n2026-02-01,51\n2026-03-01,50\n2026-04-01,49\n2026-05-01,50\n2026-06-01,51\n"
              "2026-07-01,50\n2026-08-01,49\n2026-09-01,50\n2026-10-01,51\n2026-11-01,50\n2026-12-01,5\n",
       .message = "the sum of total is 5; recent batches have had 49 to 51",
       .batch = "{column: month, every: month}"},
      build,
      false};
}

}  // namespace sluice
