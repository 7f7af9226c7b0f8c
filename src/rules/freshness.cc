#include "rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const std::string& field = arguments.field();
  const Node& limit = arguments.get("max_age");
  const Value max_age = parse_duration(limit.as_text());
  if (!max_age.present() || max_age.scale != 0 || max_age.exact < 0)
    limit.fail(format("`max_age` must be a time such as 90m, 2h or 3d, not {}", quote(limit.text)));
  Claim claim{{field}, {aggregate_of(Statistic::Max, convert(Op::Read, column(field), Kind::Timestamp))}};
  claim.judge = [field, max_age, typed = limit.text](const Facts& facts) -> Judgement {
    const Value newest = facts.figure();
    if (!newest.present()) return {format("{} has no time to judge freshness by", field)};
    const Int128 age = facts.now.exact - newest.exact;
    if (age <= max_age.exact) return {"", newest};
    return {format("the newest {} is {} old, more than {}", field,
                   facts.show(Value::of(Kind::Duration, age - age % kNanosPerSecond)), typed),
            newest};
  };
  return claim;
}

}  // namespace

Rule freshness_rule() {
  return {
      "freshness",
      Rule::Scope::Table,
      "The newest time is recent.",
      "Age runs to when the run starts, or to `--now`. A table with no times fails. A time in the future passes, so "
      "pair this with `not_future`.",
      {kField,
       {"max_age", Parameter::Type::Text, Parameter::Required,
        "The greatest age that passes, as `90m`, `2h` or `3d`."}},
      {"freshness: {field: loaded_at, max_age: 2h}", "id,loaded_at\n1,2026-12-31T19:30:00Z\n",
       "the newest loaded_at is 4h 30m old, more than 2h"},
      build};
}

}  // namespace sluice
