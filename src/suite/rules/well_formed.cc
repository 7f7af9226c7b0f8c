#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  if (arguments.find("filter") != nullptr) arguments.fail("a malformed record has no fields for a `filter` to read");
  Claim claim{.measures = {{WellFormed{}}}, .message = "the record is not well formed"};
  claim.own_counts = [](const Metric&, Kind) { return OwnCounts(); };
  return claim;
}

}  // namespace

Rule well_formed_rule() {
  return {"well_formed",
          Rule::Scope::Row,
          "Each record has the right number of fields, or is a valid JSON object.",
          "Every table gets this check, and lists it only when it fails. Write it in the suite to give it another "
          "`on_fail`. A malformed record counts as a row, and no other check asserts it.",
          {},
          {"well_formed: {on_fail: warn}", "id,total\n1,5\n2,7,9\n",
           "the record is not well formed in 1 of 2 asserted records"},
          build,
          /*takes_groups=*/false};
}

}  // namespace sluice
