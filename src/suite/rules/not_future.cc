#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  return each_row({arguments.field()}, call(Op::LessEqual, {column(arguments.field()), call(Op::Now, {})}),
                  arguments.field() + " is in the future");
}

}  // namespace

Rule not_future_rule() {
  return {"not_future",
          Rule::Scope::Row,
          "The time is not after now.",
          "Now is when the run starts, or `--now`.",
          {kField},
          {"not_future: created_at", "id,created_at\n1,2020-01-31\n2,2920-01-31\n",
           "created_at is in the future in 1 of 2 asserted records"},
          build};
}

}  // namespace sluice
