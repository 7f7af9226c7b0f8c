#include "suite/rules/sequence_claim.h"

namespace sluice {
namespace {

Value step_in(const Arguments& arguments) {
  const Node* given = arguments.find("step");
  if (given == nullptr) return {};
  const Value number = parse_number(given->as_text());
  const Value step = number.present() ? normalise(number) : parse_duration(given->as_text());
  const bool is_usable = (step.kind == Kind::Integer || step.kind == Kind::Duration) && step.exact > 0;
  if (!is_usable) {
    given->fail(format("`step` must be a whole number above 0, or a time such as 15m, 7d or 1 month, not {}",
                       quote(given->text)));
  }
  return step;
}

OwnCounts count_gaps(const Metric& metric, Kind /*first_field*/) {
  const Neighbours& found = *neighbours_in(metric);
  OwnCounts own{.counts = {{"gaps", found.gaps},
                           {"missing_values", found.missing_values},
                           {"off_step_values", found.off_step},
                           {"missing_rows", metric.missing}}};
  if (found.off_step > 0) {
    own.notes.push_back(format("{} off the step", counted(found.off_step, "value")));
  }
  note_unlike_values(metric, own);
  return own;
}

Claim build(const Arguments& arguments) {
  refuse_quarantine(arguments, "setting aside the rows after a gap would only widen it");
  Claim claim{{arguments.field()}};
  claim.measures = {
      sequence_of(claim.fields, {.demand = SequenceTerms::Demand::NoGaps, .step = step_in(arguments)}, arguments)};
  claim.message = arguments.field() + " follows a gap";
  claim.own_counts = count_gaps;
  return claim;
}

}  // namespace

Rule no_gaps_rule() {
  return {"no_gaps",
          Rule::Scope::Key,
          "No integer, date or time is skipped.",
          "In ascending order, each distinct value must be one step after the one before, or all its rows fail. So "
          "repeats are no gap, and a value that is off the step fails. For the values `1 2 2 5 6`, `gaps` is 1 and "
          "`missing_values` is 2. Nothing is asked of the lowest value or the highest; `aggregate` can do that.",
          {kField,
           {"step", Parameter::Type::Value, Parameter::Optional,
            "A whole number, or a time such as `15m`, `7d` or `1 month`. By default it is 1 for integers, and a day "
            "for dates and times."}},
          {"no_gaps: invoice_no", "invoice_no,total\n1,5\n2,7\n5,9\n6,4\n",
           "invoice_no follows a gap in 1 of 4 asserted records"},
          build};
}

}  // namespace sluice
