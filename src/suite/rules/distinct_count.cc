#include "expr/word_reading.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

Measure distinct_keys(const std::vector<std::string>& fields, WordReading reading) {
  Uniqueness uniqueness{.keys = columns_of(fields), .nulls = Nulls::SkipAny};
  for (ExprPtr& key : uniqueness.keys) key = with_words(key, reading);
  return {uniqueness};
}

Judgement judge(const std::string& key, const Range& range, const Facts& facts) {
  // The count for `min` is reported if it fails, and otherwise the one for `max`.
  uint64_t count = facts.metrics.front()->distinct();
  if (range.holds(Value::integer(count))) count = facts.metrics.back()->distinct();
  if (range.holds(Value::integer(count))) return Judgement::passed(Observed::count(count));
  return Judgement::failed(Observed::count(count), range.side_of(Value::integer(count)),
                           format("{} has {}, not {}", key, counted(count, "distinct value"), range.describe()));
}

Claim build(const Arguments& arguments) {
  Claim claim{arguments.fields()};
  const Range range = arguments.range();
  // A word such as `NA` does not help to reach `min`, but counts against `max`.
  if (arguments.find("min") != nullptr) claim.measures.push_back(distinct_keys(claim.fields, WordReading::Absent));
  if (arguments.find("max") != nullptr) claim.measures.push_back(distinct_keys(claim.fields, WordReading::Text));
  claim.judge = [range, key = key_name(claim.fields)](const Facts& facts) {
    return judge(key, range, facts).against(range.passing());
  };
  claim.distance = [range](const GroupFacts& group) {
    const std::optional<double> first = range.distance_of(Value::integer(group.metrics.front().distinct()));
    return first ? first : range.distance_of(Value::integer(group.metrics.back().distinct()));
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
          {kFields, threshold("min", Count, "The fewest distinct keys."),
           threshold("max", Count, "The most distinct keys.")},
          {"distinct_count: {field: store, min: 3}", "id,store\n1,A\n2,B\n3,A\n",
           "store has 2 distinct values, not at least 3"},
          build};
}

}  // namespace sluice
