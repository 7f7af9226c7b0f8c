#include "suite/rules/sequence_claim.h"

namespace sluice {
namespace {

OwnCounts count_faults(const Metric& metric, bool allows_gaps) {
  const Neighbours& found = *neighbours_in(metric);
  OwnCounts own{.counts = {{"reversed_ranges", found.reversed}}};
  if (!allows_gaps) own.counts.emplace_back("gaps", found.gaps);
  const uint64_t others = metric.unreadable + found.unlike + found.reversed + found.gaps;
  if (metric.failed > others)
    own.notes.push_back(format("there is an overlap in {}", counted(metric.failed - others, "row")));
  if (found.gaps > 0) own.notes.push_back(format("there is a gap before {}", counted(found.gaps, "row")));
  if (found.reversed > 0)
    own.notes.push_back(format("the end is before the start in {}", counted(found.reversed, "row")));
  note_unlike_values(metric, own);
  return own;
}

Claim build(const Arguments& arguments) {
  const bool allows_gaps = arguments.flag("allow_gaps", true);
  if (!allows_gaps) refuse_quarantine(arguments, "setting aside a range would leave a gap");
  Claim claim{{arguments.get("from").as_text(), arguments.get("to").as_text()}};
  claim.measures = {
      sequence_of(claim.fields, {.demand = SequenceTerms::Demand::NoOverlap, .allows_gaps = allows_gaps}, arguments)};
  claim.message = key_name(claim.fields) + " overlaps an earlier range" + (allows_gaps ? "" : ", follows a gap") +
                  " or ends before it starts";
  claim.own_counts = [allows_gaps](const Metric& metric, Kind) { return count_faults(metric, allows_gaps); };
  return claim;
}

}  // namespace

Rule no_overlap_rule() {
  using enum Parameter::Type;
  return {"no_overlap",
          Rule::Scope::Key,
          "No two ranges overlap.",
          "A range holds its start but not its end, so one may start where another ends. A missing start or end is "
          "open. A row fails if it overlaps any range that starts earlier; of those that start together, all but the "
          "shortest fail. An empty range passes, and one that ends before it starts fails.",
          {{"from", Field, Parameter::Required, "The column where each range starts: a number, a date or a time."},
           {"to", Field, Parameter::Required, "The column where it ends."},
           threshold("allow_gaps", Boolean, "With `false`, a range must start just where those before it end.")},
          {"no_overlap: {from: valid_from, to: valid_to}",
           "valid_from,valid_to\n2026-01-01,2026-03-01\n2026-02-01,2026-04-01\n2026-04-01,\n",
           "(valid_from, valid_to) overlaps an earlier range or ends before it starts in 1 of 3 asserted records"},
          build};
}

}  // namespace sluice
