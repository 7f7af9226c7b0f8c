#include "series/absences.h"

#include <algorithm>

#include "base/fail.h"
#include "value/duration.h"
#include "value/time.h"

namespace sluice {
namespace {

int64_t spans_after(int64_t start, const Value& span, int64_t count) {
  const Int128 from = Int128{start} * kNanosPerSecond;
  const Int128 time =
      span.in_months ? add_months(from, static_cast<int64_t>(span.exact) * count) : from + span.exact * count;
  return static_cast<int64_t>(time / kNanosPerSecond);
}

/// How many whole spans fit.
int64_t spans_between(int64_t start, int64_t end, const Value& span) {
  constexpr int64_t kShortestMonth = int64_t{28} * 86'400;
  const auto shortest =
      static_cast<int64_t>(span.in_months ? span.exact * kShortestMonth : span.exact / kNanosPerSecond);
  int64_t count = std::max<int64_t>(end - start, 0) / shortest;
  while (count > 0 && spans_after(start, span, count) > end) --count;
  return count;
}

}  // namespace

std::vector<NamedBatch> absent_batches(const std::vector<NamedBatch>& come, const std::set<std::string>& skipped,
                                       const Cadence& cadence, int64_t now, size_t most) {
  std::vector<NamedBatch> absent;
  // A batch that is dated in the future makes none before it overdue.
  const int64_t due_by = now - cadence.grace_seconds;
  for (size_t after = come.size(); after > 0; --after) {
    const NamedBatch& before = come[after - 1];
    const int64_t start = before.start.value();
    if (spans_after(start, cadence.span, 1) < before.end.value())
      fail("`expect_every: {}` is shorter than the batch {}", duration_text(cadence.span), before.name);
    // One that has come a little early or late is the one that was expected.
    const int64_t half_span = (spans_after(start, cadence.span, 1) - start) / 2;
    const int64_t end = after < come.size() ? std::min(come[after].start.value() + half_span, now) : due_by;
    for (int64_t count = spans_between(start, end, cadence.span) - 1; count > 0 && absent.size() < most; --count) {
      NamedBatch batch = batch_named(name_like(before.name, spans_after(start, cadence.span, count)));
      if (!skipped.contains(batch.name)) absent.push_back(std::move(batch));
    }
  }
  std::ranges::reverse(absent);
  return absent;
}

}  // namespace sluice
