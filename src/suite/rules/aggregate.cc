#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const Statistic& statistic = kStatistics[arguments.choice("of")];
  const std::string subject = format("the {} of {}", lower(arguments.get("of").text), arguments.field());
  const Range range = arguments.range();
  if (statistic > Statistic::Max && range.kind() != Kind::Decimal)
    arguments.fail("the bounds of a sum, mean or stddev must be numbers");
  Claim claim{{arguments.field()},
              {aggregate_of(statistic, convert(Op::Read, column(arguments.field()), range.kind()))}};
  claim.judge = [subject, range](const Facts& facts) -> Judgement {
    const Value figure = facts.figure();
    if (!figure.present())
      return Judgement::failed(
          {}, format("{} cannot be computed from {}", subject, counted(facts.measured[0]->asserted, "value")));
    if (range.holds(figure, facts.options.locale)) return Judgement::passed({figure});
    return Judgement::failed({figure}, format("{} is {}, not {}", subject, facts.show(figure), range.describe()));
  };
  return claim;
}

}  // namespace

Rule aggregate_rule() {
  using enum Parameter::Type;
  return {"aggregate",
          Rule::Scope::Table,
          "A figure over the column is in range.",
          "Missing values are left out, and with none left the check fails. Sums are exact and never wrap; over floats "
          "they are rounded once, at the end. `stddev` is that of a sample, and needs two values.",
          {kField,
           {"of", Choice, Parameter::Required, "The figure.", {"min", "max", "sum", "mean", "stddev"}},
           threshold("min", Value, "The least figure that passes."),
           threshold("max", Value, "The greatest figure that passes.")},
          {"aggregate: {field: total, of: mean, min: 10}", "id,total\n1,5\n2,7\n",
           "the mean of total is 6, not at least 10"},
          build};
}

}  // namespace sluice
