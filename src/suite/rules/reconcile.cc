#include <limits>

#include "expr/word_reading.h"
#include "measure/grouping.h"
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

Value gap_between(const Value& ours, const Value& theirs) {
  return ours.present() && theirs.present() ? distance_between(ours, theirs) : Value{};
}

bool is_tolerated(const Comparison& comparison, const Value& gap, const Value& theirs) {
  return gap.present() && compare_numbers(gap, comparison.widest_gap(theirs)) <= 0;
}

std::optional<double> distance_in(const Comparison& comparison, const GroupFacts& group) {
  const Value theirs = figure_of(group.metrics[1]);
  const Value gap = gap_between(figure_of(group.metrics[0]), theirs);
  if (is_tolerated(comparison, gap, theirs)) return std::nullopt;
  return gap.present() ? to_double(gap) : std::numeric_limits<double>::infinity();
}

Judgement judge(const Comparison& comparison, const Facts& facts) {
  const Value ours = figure_of(*facts.metrics[0]);
  const Value theirs = figure_of(*facts.metrics[1]);
  const Observed observed{ours, comparison.origin};
  const Value gap = gap_between(ours, theirs);
  const auto show = [&](const Value& figure) {
    return observed.reveals_values() ? facts.show(figure) : to_text(figure);
  };
  Judgement judgement = Judgement::passed(observed);
  if (!is_tolerated(comparison, gap, theirs)) {
    judgement = Judgement::failed(
        observed, Side::Above,
        format("{} is {}, but {} in {}", comparison.ours, show(ours), show(theirs), comparison.theirs));
  }
  judgement.extent = gap.present() ? Extent{extents::kGap, to_text(gap)} : Extent{extents::kNoFigure};
  judgement.expected = theirs;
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

std::vector<ExprPtr> keys_of(const std::vector<std::string>& fields) {
  std::vector<ExprPtr> keys = columns_of(fields);
  // Apart from a missing key, `NA` cannot make up for an error there.
  for (ExprPtr& key : keys) key = with_words(key, WordReading::Text);
  return keys;
}

/// Makes one grouped measure of the claim's two.
void compare_by_key(const Arguments& arguments, std::string_view key, Claim& claim) {
  claim.group_by = arguments.fields(key);
  const std::vector<std::string> targets =
      arguments.find("to_by") != nullptr ? arguments.fields("to_by") : claim.group_by;
  if (targets.size() != claim.group_by.size())
    arguments.fail(format("`to_by` must name as many fields as `{}` does", key));
  const Measure theirs = claim.measures[1];
  OtherTable other{.name = theirs.table_name, .keys = keys_of(targets), .filter = theirs.filter};
  if (theirs.value()) other.values = {theirs.value()};
  claim.measures.pop_back();
  claim.measures[0].grouping = std::make_shared<Grouping>(Grouping{
      .keys = keys_of(claim.group_by), .other = other, .statistic_of_other = theirs.as<Aggregate>()->statistic});
}

void add_keys(const Arguments& arguments, Claim& claim) {
  const auto gives = [&](std::string_view key) { return arguments.find(key) != nullptr; };
  if (gives("by") && gives("group_by")) arguments.fail("give `by` or `group_by`, which mean the same, but not both");
  if (gives("groups_from")) arguments.fail("it takes no `groups_from`, since it compares the keys of both tables");
  if (gives("by") || gives("group_by")) return compare_by_key(arguments, gives("by") ? "by" : "group_by", claim);
  if (gives("to_by")) arguments.fail("`to_by` needs `by`");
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
  if (arguments.find("to_filter") != nullptr) claim.measures[1].filter = arguments.expression("to_filter");
  comparison.widest_gap = tolerance_of(arguments.find("tolerance"));
  claim.judge = std::bind_front(judge, comparison);
  claim.distance = std::bind_front(distance_in, comparison);
  add_keys(arguments, claim);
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
      "values is 0. A `filter` applies to this table only. With `by`, the figures must agree for each key that either "
      "table has, so that errors of +5 and -5 do not cancel.",
      {{"of", Choice, Parameter::Required, "The figure.", {"count", "sum"}},
       {"table", Text, Parameter::Required, "A table of the suite, of any source."},
       {"field", Field, Parameter::Optional, "The column to count or sum."},
       {"to", Field, Parameter::Optional, "The other table's column, if it is named otherwise."},
       {"by", Fields, Parameter::Optional, "Key columns, to compare the figures of each key."},
       {"to_by", Fields, Parameter::Optional, "The other table's key columns, if they are named otherwise."},
       {"to_filter", Text, Parameter::Optional, "A SQL predicate. Only the other table's rows where it is true count."},
       threshold("tolerance", Value,
                 "How far they may differ: an amount such as `0.01`, or a share of the other figure such as `0.1%`.")},
      {"reconcile: {of: sum, field: total, table: other, to: paid}", "id,total\n1,5\n2,7\n",
       "the sum of total is 12, but 11.5 in other.paid", "paid\n11.5\n"},
      build};
}

}  // namespace sluice
