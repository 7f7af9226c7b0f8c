#include "expr/word_reading.h"
#include "suite/rules/rule.h"
#include "value/number.h"

namespace sluice {
namespace {

/// The widest gap between the two figures that passes, given the other table's figure.
using Tolerance = std::function<Value(const Value& theirs)>;

Tolerance tolerance_of(const Node* node) {
  if (node != nullptr && trim(node->as_text()).ends_with('%')) {
    return [share = Share::from(*node, false)](const Value& theirs) {
      return share.of(distance_between(theirs, Value::integer(0)));
    };
  }
  Value amount = Value::integer(0);
  if (node != nullptr) {
    amount = parse_number(node->text);
    if (!amount.present() || amount.exact < 0)
      node->fail("`tolerance` must be an amount such as 0.01, or a share such as 0.1%");
  }
  return [amount](const Value&) { return amount; };
}

struct Comparison {
  /// `the sum of total` and `other.paid`.
  std::string ours;
  std::string theirs;
  Observed::Origin origin;
  Tolerance widest_gap;
};

/// The sum of no values is 0.
Value figure_of(const Metric& metric) { return metric.asserted == 0 ? Value::integer(0) : metric.figure().value(); }

Judgement judge(const Comparison& comparison, const Facts& facts) {
  const Value ours = figure_of(*facts.metrics[0]);
  const Value theirs = figure_of(*facts.metrics[1]);
  const Observed observed{ours, comparison.origin};
  const Value gap = ours.present() && theirs.present() ? distance_between(ours, theirs) : Value{};
  const auto show = [&](const Value& figure) {
    return observed.reveals_values() ? facts.show(figure) : to_text(figure);
  };
  Judgement judgement = Judgement::passed(observed);
  if (!gap.present() || compare_numbers(gap, comparison.widest_gap(theirs)) > 0) {
    judgement = Judgement::failed(
        observed, Side::Above,
        format("{} is {}, but {} in {}", comparison.ours, show(ours), show(theirs), comparison.theirs));
  }
  judgement.extent = gap.present() ? Extent{extents::kGap, to_text(gap)} : Extent{extents::kNoFigure};
  if (!theirs.present()) return judgement;
  const Passing passing = Passing::around(theirs, comparison.widest_gap(theirs));
  judgement.passing = observed.reveals_values() ? passing : passing.counts();
  return judgement;
}

Measure count_of(const std::string& field) {
  return aggregate_of(count_statistic(), with_words(column(field), WordReading::Absent));
}

Measure sum_of(const std::string& field) {
  return aggregate_of(sum_statistic(), convert(Op::Read, with_words(column(field), WordReading::Typed), kAnyNumber));
}

Claim build(const Arguments& arguments) {
  const std::string& of = arguments.chosen("of");
  const bool counts = of == "count";
  const Node* to = arguments.find("to");
  Claim claim;
  Comparison comparison{.origin = counts ? Observed::Origin::Count : Observed::Origin::Values};
  std::string in_field;
  if (arguments.find("field") != nullptr) {
    const std::string& field = arguments.field();
    const std::string& target = to != nullptr ? to->as_text() : field;
    const auto measure_of = counts ? count_of : sum_of;
    claim.fields = {field};
    claim.measures = {measure_of(field), measure_of(target)};
    comparison.ours = format("the {} of {}", of, field);
    in_field = "." + target;
  } else {
    if (!counts || to != nullptr) arguments.fail("name the `field`");
    claim.measures = {aggregate_of(count_statistic()), aggregate_of(count_statistic())};
    comparison.ours = "the row count";
  }
  const std::string& table = arguments.get("table").as_text();
  claim.measures[1].table_name = table;
  comparison.theirs = table + in_field;
  comparison.widest_gap = tolerance_of(arguments.find("tolerance"));
  claim.judge = std::bind_front(judge, comparison);
  return claim;
}

}  // namespace

Rule reconcile_rule() {
  using enum Parameter::Type;
  return {
      "reconcile",
      Rule::Scope::Table,
      "A count or a sum equals that of another table.",
      "With no field, `count` compares rows; with one, it compares the values that are not missing. The sum of no "
      "values is 0. A `filter` applies to this table only.",
      {{"of", Choice, Parameter::Required, "The figure.", {"count", "sum"}},
       {"table", Text, Parameter::Required, "A table of the suite, of any source."},
       {"field", Field, Parameter::Optional, "The column to count or sum."},
       {"to", Field, Parameter::Optional, "The other table's column, if it is named otherwise."},
       threshold("tolerance", Value,
                 "How far they may differ: an amount such as `0.01`, or a share of the other figure such as `0.1%`.")},
      {"reconcile: {of: sum, field: total, table: other, to: paid}", "id,total\n1,5\n2,7\n",
       "the sum of total is 12, but 11.5 in other.paid", "paid\n11.5\n"},
      build};
}

}  // namespace sluice
