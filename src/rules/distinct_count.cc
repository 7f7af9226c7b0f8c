#include "rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  Claim claim{arguments.fields()};
  claim.measures = {{.type = Measure::Type::Uniqueness, .keys = columns_of(claim.fields), .nulls = Nulls::SkipAny}};
  claim.judge = [range = arguments.range(), key = key_name(claim.fields)](const Facts& facts) {
    const uint64_t count = facts.measured[0]->distinct();
    const std::string failure = format("{} has {}, not {}", key, counted(count, "distinct value"), range.describe());
    return Judgement{range.holds(Value::integer(count)) ? "" : failure, Value::integer(count), true};
  };
  return claim;
}

}  // namespace

Rule distinct_count_rule() {
  using enum Parameter::Type;
  return {"distinct_count",
          Rule::Scope::Table,
          "The number of distinct keys is in range.",
          "The count is exact. A key with a missing part is not counted.",
          {kFields,
           {"min", Count, Parameter::Optional, "The fewest distinct keys."},
           {"max", Count, Parameter::Optional, "The most distinct keys."}},
          {"distinct_count: {field: store, min: 3}", "id,store\n1,A\n2,B\n3,A\n",
           "store has 2 distinct values, not at least 3"},
          build};
}

}  // namespace sluice
