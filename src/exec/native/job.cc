#include "exec/native/job.h"

#include <algorithm>
#include <cstring>

namespace sluice {

const uint8_t* Rows::select(const uint8_t* truths, const ExprPtr& filter) {
  if (truths != nullptr && !filter && malformed == nullptr && excluded == nullptr) return truths;
  const size_t count = size;
  const uint8_t* __restrict wanted = filter ? evaluator.truths(*filter) : nullptr;
  uint8_t* __restrict out = selected_.room(count);
  if (truths != nullptr) {
    std::memcpy(out, truths, count);
  } else {
    std::memset(out, kTrue, count);
  }
  if (wanted != nullptr) {
    for (size_t i = 0; i < count; ++i) {
      const uint8_t otherwise = wanted[i] == kUndecidable ? uint8_t{kUndecidable} : kSkipped;
      out[i] = wanted[i] == kTrue ? out[i] : otherwise;
    }
  }
  for (const uint8_t* __restrict absent : {malformed, excluded}) {
    if (absent == nullptr) continue;
    for (size_t i = 0; i < count; ++i) out[i] = absent[i] != 0 ? kSkipped : out[i];
  }
  return out;
}

void Tally::count(const uint8_t* outcomes, const Rows& rows) {
  const size_t passed = count_bytes(outcomes, rows.size, kTrue);
  counts.asserted += passed;
  if (passed == rows.size) return;
  const size_t unreadable = count_bytes(outcomes, rows.size, kUndecidable);
  const size_t failed = count_bytes(outcomes, rows.size, kFalse) + unreadable;
  counts.missing += count_bytes(outcomes, rows.size, kUnknown);
  counts.asserted += failed;
  counts.failed += failed;
  counts.unreadable += unreadable;
  if (unreadable > 0) {
    const RowId row = rows.first + (std::find(outcomes, outcomes + rows.size, kUndecidable) - outcomes);
    counts.first_unreadable = std::min(row, counts.first_unreadable.value_or(row));
  }
  if (failed > unreadable) counts.failed_rows.add_marked(rows.first, rows.size, outcomes, kFalse);
  if (unreadable > 0) counts.failed_rows.add_marked(rows.first, rows.size, outcomes, kUndecidable);
}

void Tally::add_to(Metric& total) const {
  total.asserted += counts.asserted;
  total.failed += counts.failed;
  total.missing += counts.missing;
  total.unreadable += counts.unreadable;
  total.failed_rows.merge(counts.failed_rows);
  if (const auto row = counts.first_unreadable)
    total.first_unreadable = std::min(*row, total.first_unreadable.value_or(*row));
}

}  // namespace sluice
