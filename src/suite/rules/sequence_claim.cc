#include "suite/rules/sequence_claim.h"

#include "expr/special_reads.h"
#include "expr/word_reading.h"

namespace sluice {

Measure sequence_of(const std::vector<std::string>& fields, const SequenceTerms& terms, const Arguments& arguments) {
  Sequence sequence{.within = arguments.group_keys(), .terms = std::make_shared<const SequenceTerms>(terms)};
  for (const std::string& field : fields)
    sequence.values.push_back(special_read(Mark::ReadAsRank, with_words(column(field), WordReading::Typed)));
  return {sequence};
}

void refuse_quarantine(const Arguments& arguments, std::string_view reason) {
  const Node* on_fail = arguments.find("on_fail");
  if (on_fail != nullptr && lower(on_fail->as_text()) == "quarantine")
    on_fail->fail(format("this check cannot quarantine, since {}", reason));
}

void note_unlike_values(const Metric& metric, OwnCounts& own) {
  const uint64_t rows = neighbours_in(metric)->unlike;
  if (rows == 0) return;
  own.notes.push_back(
      format("in {}, a value meets one of another kind, as when text follows a number; `types` can say which is meant",
             counted(rows, "row")));
}

}  // namespace sluice
