#include "suite/rules/sequence_claim.h"

namespace sluice {
namespace {

OwnCounts count_unordered(const Metric& metric, Kind /*first_field*/) {
  OwnCounts own{.counts = {{"missing_rows", metric.missing}}};
  note_unlike_values(metric, own);
  return own;
}

Claim build(const Arguments& arguments) {
  refuse_quarantine(arguments, "either of two rows may be the one that is out of order");
  const std::string& field = arguments.field();
  const Node* order_by = arguments.find("order_by");
  const SequenceTerms terms{.demand = SequenceTerms::Demand::Sorted,
                            .in_input_order = order_by == nullptr,
                            .descending = arguments.chosen("order") == "descending",
                            .strict = arguments.flag("strict", false)};
  std::vector<std::string> read = {field};
  if (order_by != nullptr) read.insert(read.begin(), order_by->as_text());

  Claim claim{{field}, {sequence_of(read, terms, arguments)}};
  claim.message = format("{} is not in {}{} order", field, terms.strict ? "strictly " : "", arguments.chosen("order"));
  if (order_by != nullptr) claim.message += " by " + order_by->as_text();
  claim.own_counts = count_unordered;
  return claim;
}

}  // namespace

Rule sorted_rule() {
  using enum Parameter::Type;
  return {"sorted",
          Rule::Scope::Key,
          "Each value is in order after the one before it.",
          "A row is compared with the one before it, in input order or by `order_by`. Rows that lack a value are "
          "passed over. Text that spells a number or a time compares as one, unless `types` says that it is text.",
          {kField,
           {"order_by", Field, Parameter::Optional,
            "The column that puts the rows in order, in place of input order. A database's table needs it. Rows that "
            "tie in it are taken in the order of their values."},
           {"order", Choice, Parameter::Optional, "Which way the values run.", {"ascending", "descending"}},
           threshold("strict", Boolean, "Whether a value that equals the one before it fails.")},
          {"sorted: posted_at", "id,posted_at\n1,2026-12-01\n2,2026-12-03\n3,2026-12-02\n",
           "posted_at is not in ascending order in 1 of 3 asserted records"},
          build};
}

}  // namespace sluice
