#include "expr/word_reading.h"
#include "suite/rules/rule.h"
#include "value/number.h"

namespace sluice {
namespace {

/// Whether `ours` is close enough to `theirs`.
std::function<bool(const Value&, const Value&)> tolerance_of(const Node* node) {
  if (node != nullptr && trim(node->as_text()).ends_with('%')) {
    return [share = Share::from(*node, false)](const Value& gap, const Value& theirs) {
      return share.compare(gap, distance_between(theirs, Value::integer(0))) <= 0;
    };
  }
  const Value amount = node != nullptr ? parse_number(node->text) : Value::integer(0);
  if (!amount.present() || amount.exact < 0)
    node->fail("`tolerance` must be an amount such as 0.01, or a share such as 0.1%");
  return [amount](const Value& gap, const Value&) { return compare_numbers(gap, amount) <= 0; };
}

Claim build(const Arguments& arguments) {
  const bool counts = arguments.choice("of") == 0;
  const bool has_field = arguments.find("field") != nullptr;
  if (!has_field && (!counts || arguments.find("to") != nullptr)) arguments.fail("name the `field`");
  const std::string field = has_field ? arguments.field() : "";
  const std::string target = arguments.find("to") != nullptr ? arguments.get("to").as_text() : field;
  const std::string& table = arguments.get("table").as_text();
  Claim claim;
  if (has_field) claim.fields = {field};
  for (const std::string& name : {field, target}) {
    const WordReading reading = counts ? WordReading::Absent : WordReading::Typed;
    const ExprPtr value = has_field ? with_words(column(name), reading) : nullptr;
    claim.measures.push_back(counts ? aggregate_of(count_statistic(), value)
                                    : aggregate_of(sum_statistic(), convert(Op::Read, value, Kind::Decimal)));
  }
  claim.measures[1].table_name = table;
  const std::string subject = has_field ? format("the {} of {}", counts ? "count" : "sum", field) : "the row count";
  claim.judge = [=, within = tolerance_of(arguments.find("tolerance"))](const Facts& facts) -> Judgement {
    const auto figure = [&](size_t side) {
      return facts.measured[side]->asserted == 0 ? Value::integer(0) : facts.figure(side);
    };
    const Value gap = figure(0).present() && figure(1).present() ? distance_between(figure(0), figure(1)) : Value{};
    const Observed observed{figure(0), counts ? Observed::Origin::Count : Observed::Origin::Values};
    if (gap.present() && within(gap, figure(1))) return Judgement::passed(observed);
    const auto show = [&](size_t side) { return counts ? to_text(figure(side)) : facts.show(figure(side)); };
    return Judgement::failed(
        observed, format("{} is {}, but {} in {}{}", subject, show(0), show(1), table, has_field ? "." + target : ""));
  };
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
